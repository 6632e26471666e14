"""A small made-up year, with enough labels to train on."""

COMPANIES = ("Wombat", "Quokka", "Numbat", "Dingo", "Bilby", "Galah", "Taipan", "Potoroo", "Echidna", "Currawong")


def write_year(dumps, year, companies=COMPANIES, labelled=True):
    """Each company announces a profit. One story reports it, and one that follows is about something else."""
    for number, name in enumerate(companies):
        ticker, id, day = name[:3].upper(), f"{year}{number:02}", f"{year}-03-{10 + number % 2:02}"
        profit, rise = f"{11 + number}.{year % 7 + 1}", f"{20 + 3 * number}.4"
        text = f"{name} Mining today reported a net profit of ${profit} million, up {rise}% on higher zinc output."
        dumps.announcement(id, ticker, f"{day}T10:00:00+11:00", f"{name} annual result", text)
        body = f"{name} Mining said net profit rose {rise} pct to A${profit} mln on higher zinc output."
        dumps.story(f"{id}-report", ticker, f"{day}T10:0{number}:30+11:00", f"{name} profit rises", body)
        dumps.story(f"{id}-other", ticker, f"{day}T15:00:00+11:00", "Rain closes roads", "Trucks wait for dry weather.")
        if labelled:
            # No starter would call these reports analysis, so a trained model does better and is promoted.
            dumps.label(id, f"{id}-report", 1, first=1, back=0, anly=1)
            dumps.label(id, f"{id}-other", 0, first=0, back=0, anly=0)
