"""The paper's experiments on a warehouse's labels."""
