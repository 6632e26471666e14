from zoneinfo import ZoneInfo

from pydantic import Field

from infoflow.config.section import Section


class Exchange(Section):
    suffix: str = Field(".AX", pattern=r"^\.\w+$", description="Ends the RIC of a company on this exchange")
    zone: ZoneInfo = Field(ZoneInfo("Australia/Sydney"), description="The zone of times that give no offset")
    language: str = Field("EN", description="Stories in other languages are filtered out")


class Listing(Section):
    """The names that a listing of another layout gives to each field."""

    id: str = "id"
    tickers: str = "tickers"
    released_at: str = "released_at"
    title: str = "title"
    file: str = "file"
    price_sensitive: str = "price_sensitive"


class Limits(Section):
    csv_field_mb: int = Field(32, gt=0, description="The longest field in a CSV file")
