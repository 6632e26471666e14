"""Makes distinct copies of a real PDF: its own bytes, then an incremental update that adds lines to page one.

Nothing is parsed or compressed again for a copy, and its encryption and structure stay as the exchange made them.
"""

import io
import re

import pypdf
import pypdfium2
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, IndirectObject, NameObject, NumberObject

PAGES_READ = 3
_FONT = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}


def _dictionary(entries):
    return DictionaryObject({NameObject(name): value for name, value in dict(entries).items()})


def _resolved(dictionary, name):
    return dictionary[name] if name in dictionary else {}  # noqa: SIM401 (get() leaves references unresolved)


def _written(value):
    content = io.BytesIO()
    value.write_to_stream(content)
    return content.getvalue()


class Original:
    def __init__(self, path):
        self.content = path.read_bytes() + b"\n"
        reader = pypdf.PdfReader(path)
        page = reader.pages[0]
        self._encryption = reader._encryption
        self._stamp_number = reader.trailer["/Size"]
        self._top = float(page.cropbox.top) - 6

        resources = _dictionary(_resolved(page, "/Resources"))
        font = _dictionary({name: NameObject(value) for name, value in _FONT.items()})
        resources[NameObject("/Font")] = _dictionary({**_resolved(resources, "/Font"), "/Stamp": font})
        contents = page["/Contents"] if isinstance(page["/Contents"], ArrayObject) else [page.raw_get("/Contents")]
        stamp = IndirectObject(self._stamp_number, 0, reader)
        changed = _dictionary({**page, "/Resources": resources, "/Contents": ArrayObject([stamp, *contents])})
        number, generation = page.indirect_reference.idnum, page.indirect_reference.generation
        self._page_entry = b"%d 1\n%010d %05d n \n" % (number, len(self.content), generation)
        self.content += b"%d %d obj\n%s\nendobj\n" % (number, generation, _written(changed))

        kept = {name: value for name, value in reader.trailer.items() if name in ("/Root", "/Encrypt", "/ID", "/Info")}
        previous = int(re.findall(rb"startxref\s+(\d+)", self.content)[-1])
        sizes = {"/Size": NumberObject(self._stamp_number + 1), "/Prev": NumberObject(previous)}
        self._trailer = _written(_dictionary(kept | sizes))
        with pypdfium2.PdfDocument(path) as pdf:
            pages = [pdf[index].get_textpage().get_text_range() for index in range(min(PAGES_READ, len(pdf)))]
        self.text = " ".join(" ".join(pages).replace("\ufffe", "-").split())

    def write_copy(self, path, lines):
        shown = "".join(f"<{line.encode('ascii', 'replace').hex()}> Tj T*\n" for line in lines)
        stream = DecodedStreamObject()
        stream.set_data(f"q BT /Stamp 4 Tf 5 TL 20 {self._top:.1f} Td\n{shown}ET Q\n".encode())
        if self._encryption:
            stream = self._encryption.encrypt_object(stream, self._stamp_number, 0)
        stamp = b"%d 0 obj\n%s\nendobj\n" % (self._stamp_number, _written(stream))
        entries = self._page_entry + b"%d 1\n%010d 00000 n \n" % (self._stamp_number, len(self.content))
        end = b"trailer\n%s\nstartxref\n%d\n%%%%EOF\n" % (self._trailer, len(self.content) + len(stamp))
        with path.open("wb") as file:
            file.writelines([self.content, stamp, b"xref\n0 1\n0000000000 65535 f \n", entries, end])
