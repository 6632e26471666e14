import codecs
import io

import pypdf
import pytest
from PIL import Image

from infoflow.extract.document import read_pdf
from infoflow.extract.legibility import is_garbled, storable, without_watermark
from infoflow.extract.plain_text import read_plain_text
from tests.extract.pdfs import PROFIT, SLIP, garbled, pdf, picture_of, scan_of

PICTURE = picture_of(PROFIT, SLIP)
PROSE = (
    f"{PROFIT} Directors declared a fully franked dividend, payable during March, while production guidance "
    "remains unchanged despite heavy rainfall around the northern pit."
)
each_engine = pytest.mark.parametrize("engine", ["pdfium", "pypdf"])


def read(content, engine="pdfium"):
    return read_pdf(content, engine, 100)


@each_engine
def test_an_encrypted_pdf_gives_its_text_without_the_watermark(engine):
    found = read(pdf(PROFIT, "Second page"), engine)
    assert " ".join(found.text.split()) == f"{PROFIT} Second page"
    assert (found.text_status, found.pages, found.pages_unread, found.engine) == ("text", 2, 0, engine)


@each_engine
@pytest.mark.parametrize(
    ("content", "status", "needs_ocr"),
    [
        pytest.param(pdf("Trading halt"), "text", False, id="two words"),
        pytest.param(scan_of([PICTURE]), "scanned", True, id="bare scan"),
        pytest.param(pdf(PICTURE, size=SLIP), "scanned", True, id="scan with a watermark"),
        pytest.param(pdf(PICTURE, header="Fax from the office of Wombat Mining, page 1"), "scanned", True, id="fax"),
        pytest.param(pdf(""), "scanned", True, id="watermark alone"),
        pytest.param(pdf(PROFIT, PICTURE), "text", False, id="a picture in a report"),
        pytest.param(pdf(PROFIT, "", ""), "text", False, id="blank pages"),
        pytest.param(pdf(PROFIT, PICTURE, PICTURE), "text", True, id="a letter in front of a scan"),
        pytest.param(garbled(PROSE), "garbled", True, id="wrong font map"),
        pytest.param(pdf(PROFIT, password="secret"), "locked", False, id="password"),
        pytest.param(pdf(PROFIT)[:300], "corrupt", False, id="truncated"),
        pytest.param(b"<html>Not found</html>", "corrupt", False, id="a saved error page"),
        pytest.param(b"", "corrupt", False, id="empty"),
    ],
)
def test_each_kind_of_pdf_has_its_outcome(engine, content, status, needs_ocr):
    found = read(content, engine)
    assert (found.text_status, found.needs_ocr) == (status, needs_ocr)
    assert (found.text is not None) == (status == "text")


def test_a_scan_inside_a_scaled_form_is_a_scan_and_a_captioned_picture_is_not():
    def in_form(scale):
        from reportlab.lib.utils import ImageReader
        from reportlab.pdfgen.canvas import Canvas

        file = io.BytesIO()
        canvas = Canvas(file, (600, 800))
        canvas.beginForm("scan")
        canvas.drawImage(ImageReader(Image.new("L", (60, 80))), 0, 0, 60, 80)
        canvas.endForm()
        canvas.drawString(20, 780, "The northern pit in March")
        canvas.scale(scale, scale)
        canvas.doForm("scan")
        canvas.save()
        return read(file.getvalue()).text_status

    assert (in_form(10), in_form(6)) == ("scanned", "text")


def test_pypdf_reads_what_pdfium_refuses():
    file = io.BytesIO()
    pypdf.PdfWriter(clone_from=io.BytesIO(pdf(PROFIT))).write(file)
    found = read(file.getvalue().replace(b"%PDF", b"%XXX"))
    assert (found.text_status, found.engine) == ("text", "pypdf")


@each_engine
def test_too_many_pages_are_refused(engine):
    found = read_pdf(pdf("a", "b", "c"), engine, 2)
    assert (found.text_status, found.detail) == ("too_large", "It has 3 pages, and extract.max_pages is 2.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Halt", "€", "Café Ltd’s profit – €5 million\nrose 4%", f"{PROSE} It costs £3."])
def test_a_text_file_reads_the_same_however_it_was_saved(encoding, text):
    assert read_plain_text(text.replace("\n", "\r\n").encode(encoding)).text == text


def test_a_text_file_that_is_empty_or_binary_has_no_text():
    assert read_plain_text(b" \n").text_status == "corrupt"
    assert read_plain_text(bytes(range(256)) * 4).text_status == "garbled"


@pytest.mark.parametrize(
    "text",
    [
        "Der Vorstand schlägt trotz schwächerer Märkte höchst wahrscheinlich nächstes Frühjahr durchschnittlich "
        "zwölf Prozent Wachstum durch Geschäftsbericht",
        "Spółka przedstawiła wstępne skonsolidowane wyniki: zysk wzrósł, sprzedaż spadła, zarząd wkrótce przekaże "
        "szczegóły wszystkim stronom",
        "Công ty thông báo lợi nhuận tăng trưởng mạnh trong những tháng cuối năm nhờ doanh thu xuất khẩu hàng nông sản",
        "本公司董事会宣布，上半年净利润同比增长百分之十五，营业收入达到三十亿元。",
        "本公司董事會欣然宣佈，上半年淨利潤較去年同期增長百分之十五，營業額達三十億港元。",
        "当社は本日、通期の連結業績予想を上方修正したことをお知らせします。",
        "บริษัทมีกำไรสุทธิเพิ่มขึ้นร้อยละสิบห้าจากปีก่อน",
        "Компания сообщила о росте чистой прибыли за первое полугодие.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed eiusmod tempor incididunt labore dolore magna",
        "".join(f"RC{hole:03} 6,412,{hole}03.5 -60 (1,20{hole}) 4.{hole}% - - $0.0{hole}\n" for hole in range(40)),
        "".join(f"{a}{b}RC{n} 412.5 6,120 -60 3.55 104.0\n" for n, a in enumerate("BDFGHKLM") for b in "PRST"),
        "Contents\n" + "Chairman's report .................................... 3\n" * 9,
        "Name: ______________ [ ] Yes [ ] No \uf0b7 https://example.com/a?b=1&c=2 info@example.com",
    ],
)
def test_other_languages_tables_and_forms_are_not_garbled(text):
    assert not is_garbled(text)


@pytest.mark.parametrize(
    "text",
    [
        "".join(chr(ord(letter) - 29) for letter in PROSE),
        "".join(letter if letter == " " else chr(ord(letter) - 29) for letter in PROSE),
        codecs.encode(PROSE, "rot13"),
        "".join(chr(0xF000 + ord(letter)) for letter in PROSE),
        "".join(chr(33 + list(dict.fromkeys(PROSE)).index(letter)) for letter in PROSE),
        "".join(chr(0x4E00 + ord(letter) * 137) for letter in PROSE),
        "".join(chr(0x80 + ord(letter)) if letter != " " else letter for letter in PROSE),
        "(cid:12)(cid:7)(cid:31) " * 20,
        "/g12/g7/g31 " * 20,
        "\ufffd\ufffd\ufffd " * 20,
    ],
)
def test_what_broken_font_maps_give_is_garbled(text):
    assert is_garbled(text)


@pytest.mark.parametrize(
    "mark",
    [
        "For personal use only",
        "FOR PERSONAL USE ONLY",
        "For  personal\r\nuse only",
        "\n".join("For personal use only"),
        "ylno esu lanosrep roF",
    ],
)
def test_each_form_of_the_watermark_is_stripped(mark):
    assert without_watermark(f"Profit {mark}rose") == "Profit rose"


def test_a_sentence_that_only_resembles_the_watermark_stays():
    assert without_watermark("The cars are for personal use only.") == "The cars are for personal use only."


def test_stored_text_has_plain_hyphens_and_no_surrogates():
    assert storable("half\ufffeyear\ud800profit\r\nrose\x00") == "half-year profit\nrose"
