"""Lays out the two sides of a shard's pairs. Documents and sentences get numbers, which join fast."""

from dataclasses import dataclass

import polars as pl

from infoflow.extract.stage import ANNOUNCEMENTS
from infoflow.features import cues
from infoflow.ingest.tables import STORIES
from infoflow.text import wire
from infoflow.text.stage import ANNOUNCEMENT, STORY, Source
from infoflow.text.terms import weighted_terms
from infoflow.warehouse.tables import Scan

_STANDING_HEADING = r"^(?:About|ABOUT) [A-Z]|(?i)^(?:forward.looking statements?|disclaimer|competent person)"
STANDING_SENTENCES = 6
BOILERPLATE_CREDIT = 0.15  # what a match with boilerplate counts for
DIGEST_COMPANIES = 3
REPEAT_AFTER_HOURS = 12  # a release and its slides come together, and neither is old news


@dataclass(frozen=True)
class Side:
    """Each frame has `doc`, the document's number, and `row`, the sentence's."""

    sentences: pl.DataFrame
    terms: pl.DataFrame
    figures: pl.DataFrame


def _sentences(scan: Scan, source: Source, documents: pl.DataFrame) -> pl.DataFrame:
    rows = scan(source.sentences).join(documents.lazy(), on="document_id")
    return rows.sort("doc", "sentence").with_row_index("row").collect()


def _figures(scan: Scan, source: Source, sentences: pl.DataFrame) -> pl.DataFrame:
    is_evidence = ~pl.col("unit").is_in(["date", "code"]) & (pl.col("value") > 0)
    if source is STORY:  # the wire made its conversions itself
        is_evidence &= ~pl.col("is_conversion")
    rows = sentences.lazy().select("document_id", "sentence", "doc", "row")
    figures = scan(source.figures).filter(is_evidence).join(rows, on=["document_id", "sentence"])
    return figures.drop("document_id").sort("row", "offset_start").with_row_index("figure").collect()


def _with_doc(terms: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    return terms.with_columns(sentences["doc"].gather(terms["row"]))


def _repeated_rows(scan: Scan, sentences: pl.DataFrame) -> pl.Series:
    """Boilerplate: sentences that an earlier announcement of the same company already held."""
    companies = scan(ANNOUNCEMENTS).select(document_id="announcement_id", ticker="tickers", at="released_at")
    companies = companies.explode("ticker")
    ours = sentences.lazy().select("row", "document_id", "fingerprint").drop_nulls()
    first_seen = (
        scan(ANNOUNCEMENT.sentences)
        .select("document_id", "fingerprint")
        .join(ours, on="fingerprint", how="semi")
        .join(companies, on="document_id")
        .group_by("ticker", "fingerprint")
        .agg(first_at=pl.min("at"))
    )
    dated = ours.join(companies, on="document_id").join(first_seen, on=["ticker", "fingerprint"])
    return dated.filter(pl.col("at") - pl.col("first_at") > pl.duration(hours=REPEAT_AFTER_HOURS)).collect()["row"]


def announcement_side(scan: Scan, pairs: pl.DataFrame) -> Side:
    sentences = _sentences(scan, ANNOUNCEMENT, pairs.select(document_id="announcement_id", doc="announcement").unique())
    sentences = sentences.with_columns(is_repeated=pl.col("row").is_in(_repeated_rows(scan, sentences).implode()))
    # An "About us" and a disclaimer are boilerplate the first time too.
    heading = pl.when(pl.col("text").str.head(40).str.contains(_STANDING_HEADING)).then(True)
    is_standing = heading.forward_fill(STANDING_SENTENCES).over("doc").fill_null(False)
    credit = pl.when(is_standing | pl.col("is_repeated")).then(BOILERPLATE_CREDIT).otherwise(1.0)
    sentences = sentences.with_columns(credit=credit.cast(pl.Float32))
    terms = _with_doc(weighted_terms(sentences, pl.col("text")), sentences)
    return Side(sentences, terms, _figures(scan, ANNOUNCEMENT, sentences))


def story_side(scan: Scan, pairs: pl.DataFrame) -> Side:
    documents = pairs.select(document_id="story_id", doc="story", year=pl.col("published_at").dt.year()).unique()
    companies = scan(STORIES).select(document_id="story_id", company_count="company_count").collect()
    sentences = _read_wire(_sentences(scan, STORY, documents.join(companies, on="document_id")))
    # A company's name is in all that it announces and all that is written of it, so it is no evidence.
    names = _with_doc(weighted_terms(sentences, wire.company_names(pl.col("text"))), sentences)
    terms = _with_doc(weighted_terms(sentences.filter(~pl.col("is_furniture")), pl.col("content")), sentences)
    terms = terms.join(names, on=["doc", "term"], how="anti", maintain_order="left")
    figures = _figures(scan, STORY, sentences.filter(~pl.col("is_furniture")))
    return Side(sentences, terms, figures)


def _read_wire(sentences: pl.DataFrame) -> pl.DataFrame:
    text, named, in_body = pl.col("text"), pl.col("named"), pl.col("part") == "body"
    sentences = sentences.with_columns(text.str.replace_all(r"\s*\n\s*", " ")).with_columns(
        content=wire.content(text), named=wire.named_tickers(text), is_furniture=wire.is_furniture(text)
    )
    names_one = named.list.len() > 0
    in_lead = ~in_body | ((in_body & ~pl.col("is_furniture")).cum_sum().over("doc") <= 1)
    sentences = sentences.with_columns(in_lead=in_lead, **cues.wording_cues(pl.col("content"), pl.col("year")))
    lead_companies = (named.list.len() * pl.col("in_lead")).max().over("doc")
    is_digest = (pl.col("company_count") >= DIGEST_COMPANIES) & (
        ((names_one.sum().over("doc") >= DIGEST_COMPANIES) & (lead_companies != 1))
        | (text.str.contains(cues.ROUNDUP) & ~in_body).any().over("doc")
    )
    # A passage runs from a sentence that names a company to the next that does, or to the next item of a list.
    passage_start = pl.when(names_one | wire.is_list_item(text)).then(named)
    return sentences.with_columns(
        is_digest=is_digest,
        passage_about=passage_start.forward_fill().over("doc"),
        is_preview=(pl.col("in_lead") & text.str.contains(cues.PREVIEW)).any().over("doc"),
        is_sourced=(pl.col("in_lead") & text.str.contains(cues.SOURCED)).any().over("doc"),
        is_opinion_piece=text.str.contains(cues.OPINION_PIECE).any().over("doc"),
        notes_background=text.str.contains(cues.BACKGROUND_NOTE).any().over("doc"),
    )


def pair_rows(pairs: pl.DataFrame, stories: Side) -> pl.DataFrame:
    """One row for each pair and story sentence. In a digest, only the passage about the company is in scope."""
    rows = pairs.select("pair", "announcement", "tickers", doc="story").join(
        stories.sentences.select("doc", "row", "named", "passage_about", "is_digest", "is_furniture"), on="doc"
    )

    def is_ours(column: str) -> pl.Expr:
        return (pl.col(column).list.set_intersection("tickers").list.len() > 0).fill_null(False)

    rows = rows.with_columns(names_company=is_ours("named"), in_passage=is_ours("passage_about"))
    whole_story = ~pl.col("is_digest") | ~pl.col("in_passage").any().over("pair")
    in_scope = ~pl.col("is_furniture") & (whole_story | pl.col("in_passage"))
    return rows.select("pair", "announcement", "row", "names_company", in_scope=in_scope).sort("pair", "row")
