from datetime import time
from zoneinfo import ZoneInfo

from pydantic import Field

from infoflow.config.section import Section


class Exchange(Section):
    suffix: str = Field(default=".AX", pattern=r"^\.\w+$", description="Ends the RIC of a company on this exchange")
    zone: ZoneInfo = Field(default=ZoneInfo("Australia/Sydney"), description="The zone of times that give no offset")
    language: str = Field(default="EN", description="Stories in other languages are filtered out")
    code: str = Field(
        default="ASX",
        pattern=r"^\w+$",
        description="Its name before a ticker (ASX:BHP), and as a provider of the news feed",
    )
    opens_at: time = Field(default=time(10), description="When normal trading starts, in the exchange's zone")
    closes_at: time = Field(default=time(16), description="When it ends")
    day_first: bool = Field(default=True, description="Whether 03/04/2025 in a listing or table is the 3rd of April")
    news_zone: ZoneInfo = Field(default=ZoneInfo("UTC"), description="The zone of DATE and TIME in RNA files")


class Listing(Section):
    """The names that a listing of another layout gives to each field."""

    id: str = Field(default="id", description="If empty, an id is made from the ticker, time and title")
    tickers: str = Field(default="tickers", description="If empty, the ticker is the name of the listing's file")
    released_at: str = Field(default="released_at", min_length=1, description="The date and time, or the date alone")
    time: str = Field(default="", description="The time of day, if it has a column of its own")
    title: str = Field(default="title", description="The headline")
    file: str = Field(default="file", description="The document's path, relative to the listing")
    price_sensitive: str = Field(default="price_sensitive", description="The exchange's flag")
    time_format: str = Field(default="", description="A strptime format, for times that are not read without one")
    metadata_suffix: str = Field(
        default=".meta", pattern=r"^\.[\w.]+$", description="Ends the name of a `name: value` file beside each document"
    )


class Limits(Section):
    csv_field_mb: int = Field(default=32, gt=0, description="The longest field in a CSV file")
    table_mb: int = Field(
        default=512, gt=0, description="The size of one listing, or file of labels or prices, unpacked"
    )
    archive_gb: float = Field(default=500, gt=0, description="What one archive or gzip file may unpack to")
    archive_ratio: int = Field(
        default=200, gt=0, description="How many times its own size it may unpack to, above 256 MB"
    )
