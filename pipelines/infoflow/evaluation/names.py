"""What readers call each system, in the order in which they are shown."""

SYSTEMS = {
    "bag_of_words": "Bag of words",
    "paper": "Paper's best sets",
    "default": "Default",
    "annotators": "Annotators",
    "starter": "Starter",
    "timing": "Timing alone",
    "length": "Story length alone",
}
