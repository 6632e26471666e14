"""What a story sentence's own wording says of its role, written from knowledge of financial news."""

import polars as pl

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"

_COMMENTATOR = (
    r"(?i:\b(?:analysts?|brokers?|brokerage|strategists?|economists?|(?:fund|portfolio|money|cap) managers?|dealers?|"
    r"traders?|salesman|bankers?|lawyers?|consultan\w+|advis[eo]rs? said|academic|professor|commentators?|critics?|"
    r"observers?|experts?|(?:investor|shareholder|holder|manager|specialist|engineer|geologist)s? (?:said|called)|"
    r"price target|target price|(?:buy|sell|hold|neutral|outperform|underperform) (?:rating|call|recommendation)|"
    r"in a (?:research |client )?note|told clients|wrote|reckons?|consensus|"
    r"(?:its|their|his|her) (?:estimate|valuation|model))\b)"
    r"|\b(?:Capital|Wealth|& Co|Securities|Research|(?:Stockb|B)roking|Advisory|Partners|Equities|Asset Management),? "
    r"(?:said|called|described|estimate|expect|forecast|put|think|see|value|note|warn|argue|kept|cut|raise)"
)
_JUDGEMENT = (
    r"(?i)\b(?:probabl[ye]|(?:un)?likely|looks?|looked|seems?|appears?|perhaps|arguably|hardly|barely|scarcely|surely|"
    r"clearly|merely|bound to|ought|deserves?|worth|doubts?|doubtful|questions?|suggests?|implies|signals?|points? to|"
    r"means?|matters?|hard to|harder|easy|easier|cheap\w*|expensive|pricey|modest|thin|flatter\w*|brave|bold|"
    r"sensible|wise|ambitious|optimistic|pessimistic|encouraging|disappoint\w*|worr\w+|welcome|impressive|risks?|"
    r"risky|the (?:real|true|bigger|main)|good|bad|better|worse|too|enough|little|nothing|not|no)\b"
)
_CONJECTURE = (
    r"\b(?:should|could|might|may|must|cannot|will (?:have|need|be|take|want)|needs?|[Ii]f|[Uu]nless|[Uu]ntil|"
    r"[Ww]ithout|whether|[Ss]till|[Yy]et|[Hh]owever|But|so|rather than)\b"
)
_OUTLOOK = (
    r"(?i)\b(?:investors|shareholders|holders|buyers|the market|lenders|the (?:shares|stock|price|valuation))\b.{0,40}"
    r"\b(?:will|would|may|might|should|could|can|must|need|want|deserve)\b|\b(?:times (?:earnings|sales|revenue)|"
    r"at (?:this|that) (?:rate|pace|price)|leaves?|amounts? to|in effect|on (?:paper|the face))\b"
)
_ATTRIBUTED = (
    r"(?i)\b(?:(?:it|company|group|firm|miner|bank|board|exchange|asx) (?:said|added|says|expects)|said in a "
    r"statement|chief executive|managing director|chairman|according to|said on \w+day)\b"
)
_PAST = (
    rf"\b(?:[Ii]n|since|[Ll]ast|early|late|until) (?:{_MONTHS})\b"
    r"|(?i:\b(?:(?:years?|months?|decades?|weeks?) ago|last (?:year|month|week|decade)|earlier this (?:year|month)|"
    r"(?:this|past|recent) (?:years?|months|decade)|founded (?:in|by|as)|established|was called|"
    r"former(?:ly)?|previously|originally|once|"
    r"(?:has|have) (?:long|since|been)|spun (?:out|off)|demerged|floated|dates? (?:back|from)|history|decades?|"
    r"century)\b)"
)
_DESCRIPTIVE = (
    r"(?i)\b(?:(?:is|are) (?:one of|among|the|an?|based|used|home)|runs|owns|operates|makes|sells|supplies|produces|"
    r"provides|competes|employs|holds|lies|accounts? for|controls|largest|biggest|rivals?|world's|known)\b"
)
_SPEECH = r"\b(?:said|says|added|wrote|told|called (?:it|the|this)|noted|warned|argued)\b"
# Two spaces are where a company's code stood.
_MARKET_MOVE = (
    r"(?i)(?:\b(?:shares|stock|securities|index)\b.{0,40}|\s\s)\b(?:rose|fell|gained|added|lost|eased|jumped|leapt|"
    r"slid|slipped|closed|climbed|dropped|traded|last at|up|down|flat|steady)\b.{0,20}(?:percent|pct|%|cents|A\$)"
)

PREVIEW = (
    r"(?i)^(?:preview|diary)\b|\b(?:is|are) (?:expected|due|set|scheduled) to (?:report|publish|post|release|announce)"
    r"|\b(?:polled|ahead of (?:its |the )?(?:results|report|earnings))\b"
)
SOURCED = r"(?i)^exclusive\b|\b(?:sources?|people|person) (?:familiar|close|with|briefed)|- sources?$|term sheet"
OPINION_PIECE = (
    r"(?i)^(?:breakingviews|analysis|column|comment|instant view|dealtalk)\b|^\(.*\b(?:analyst|broker|comment)"
)
BACKGROUND_NOTE = r"(?i)^\(.*\b(?:background|context)"
ROUNDUP = r"(?i)\b(?:stocks|shares|caps|factors|companies) to watch|^(?:hot stocks|press digest|highlights|diary)\b"


def wording_cues(text: pl.Expr, year: pl.Expr) -> dict[str, pl.Expr]:
    """Each from 0 to 1. `text` has no line breaks, and `year` is the story's."""
    earliest = text.str.extract(
        r"\b(?:[Ii]n|[Ss]ince|[Uu]ntil|from|to|of|late|early|mid|its|their|the|an?)[ -]((?:18|19|20)\d\d)\b"
    )
    return {
        "commentator": text.str.contains(_COMMENTATOR).cast(pl.Float32),
        "opinion": ((text.str.count_matches(_JUDGEMENT) + 0.7 * text.str.count_matches(_CONJECTURE)) / 2).clip(0, 1),
        "outlook": text.str.contains(_OUTLOOK).cast(pl.Float32),
        "quotation": text.str.contains('^["“]|[,.]["”]').cast(pl.Float32),
        "speech": text.str.contains(_SPEECH).cast(pl.Float32),
        "attributed": text.str.contains(_ATTRIBUTED).cast(pl.Float32),
        "past": pl.max_horizontal((earliest.cast(pl.Int32) < year).cast(pl.Float32), 0.7 * text.str.contains(_PAST)),
        "descriptive": text.str.contains(_DESCRIPTIVE).cast(pl.Float32),
        "market_move": text.str.contains(_MARKET_MOVE).cast(pl.Float32),
    }


def _cue(name: str) -> pl.Expr:
    return pl.col(name)


def analysis_wording() -> pl.Expr:
    own_voice = pl.max_horizontal("opinion", 0.7 * _cue("quotation")) * (1 - 0.7 * _cue("attributed"))
    return pl.max_horizontal("commentator", own_voice * (1 - 0.5 * _cue("past")))


def background_wording() -> pl.Expr:
    factual = pl.max_horizontal("past", 0.6 * _cue("descriptive") * (1 - _cue("opinion")))
    return factual * (1 - 0.7 * _cue("commentator")) * (1 - 0.5 * _cue("attributed")) * (1 - 0.5 * _cue("quotation"))


def added_role() -> pl.Expr:
    """The role of a sentence that does not come from the announcement."""
    analysis, background = analysis_wording(), background_wording()
    return (
        pl.when((analysis >= 0.5) & (analysis >= background))
        .then(pl.lit("analysis"))
        .when(background >= 0.5)
        .then(pl.lit("background"))
        .otherwise(pl.lit("other"))
    )
