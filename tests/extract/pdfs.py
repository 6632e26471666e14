"""Makes PDFs of each kind that the exchange's dumps hold."""

import io
import textwrap

import pypdf
import pypdfium2
from pypdf.generic import DecodedStreamObject, NameObject
from reportlab.lib.pagesizes import A4
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

PROFIT = "Wombat Mining today reported a record net profit of $13,500,000 for the year, up 45.3% on higher zinc output."
SLIP = (420, 150)  # a page this small takes OCR a tenth of the time


def _watermarked(canvas):
    canvas.saveState()
    canvas.rotate(90)
    canvas.setFillGray(0.9)
    canvas.drawString(10, -20, "For personal use only")
    canvas.restoreState()
    canvas.showPage()


def pdf(*pages, password="", header="", size=A4):
    """A page is a text, or a picture that fills it. Encrypted and watermarked, as the exchange's are."""
    file = io.BytesIO()
    canvas = Canvas(file, size, invariant=True, encrypt=StandardEncryption(password, "owner", strength=128))
    for page in pages:
        if isinstance(page, str):
            for number, line in enumerate(textwrap.wrap(page, 60)):
                canvas.drawString(50, size[1] - 50 - 16 * number, line)
        else:
            canvas.drawImage(ImageReader(page.convert("L")), 0, 0, *size)
        canvas.drawString(50, size[1] - 20, header)
        _watermarked(canvas)
    canvas.save()
    return file.getvalue()


def picture(page):
    """As a scanner gives it: 200 dpi, black and white."""
    return page.render(scale=200 / 72, grayscale=True).to_pil().point(lambda grey: 255 * (grey >= 160), "1")


def picture_of(text, size=A4):
    return picture(pypdfium2.PdfDocument(pdf(text, size=size))[0])


def scan_of(pictures):
    file = io.BytesIO()
    pictures[0].save(file, "PDF", resolution=200, save_all=True, append_images=pictures[1:])
    return file.getvalue()


def garbled(text, size=A4):
    """It looks right, but its font maps each letter to another, so that only OCR can read it."""
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(text, size=size)))
    table = DecodedStreamObject()
    table.set_data(
        b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
        b"1 beginbfrange <21> <7e> <0004> endbfrange endcmap"
    )
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        font.get_object()[NameObject("/ToUnicode")] = writer._add_object(table)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
