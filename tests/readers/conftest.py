"""Files written at test time by the programs that people use."""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import pithwise


class Producers:
    def __init__(self, folder):
        self.folder = folder

    def run(self, program, *arguments):
        if not shutil.which(program):
            pytest.skip(f"needs {program}")
        command = [program, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, timeout=240).stdout

    def pandoc(self, source, name, *options):
        self.run("pandoc", source, "--from=markdown-smart", "--output", name, *options)
        return self.folder / name

    def libreoffice(self, source, extension):
        profile = f"-env:UserInstallation={(self.folder / 'profile').as_uri()}"
        self.run("soffice", profile, "--headless", "--convert-to", extension, "--outdir", "office", source)
        return self.folder / "office" / f"{source.stem}.{extension}"

    def chromium(self, page, name):
        """Print with the browser's own header and footer: date, title, address and page number."""
        source = self.folder / f"{name}.html"
        source.write_text(page, "utf-8")
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        profile = f"--user-data-dir={self.folder / 'browser'}"
        self.run("chromium", *options, profile, f"--print-to-pdf={name}.pdf", source.as_uri())
        return self.folder / f"{name}.pdf"

    def pdflatex(self, source, name):
        (self.folder / f"{name}.tex").write_text(source, "utf-8")
        self.run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"{name}.tex")
        return self.folder / f"{name}.pdf"


@pytest.fixture(scope="session")
def producers(tmp_path_factory):
    return Producers(tmp_path_factory.mktemp("produced"))


@pytest.fixture(scope="session")
def article():
    return Path(__file__).with_name("article.md")


@pytest.fixture(scope="session")
def paragraphs():
    return lambda document: document.text.split("\n\n")


@pytest.fixture(scope="session")
def places():
    """Each sentence of a document, with its location."""

    def locate(document):
        summary = pithwise.summarize(document, sentences=10_000, method="lead")
        return {sentence.text: dict(sentence.location) for sentence in summary.sentences}

    return locate


@pytest.fixture(scope="session")
def zipped():
    def pack(members, method=zipfile.ZIP_DEFLATED):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", method) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return pack


@pytest.fixture(scope="session")
def drawn_pdf():
    """A PDF whose pages are lists of (x, y, text) or (x, y, text, size), drawn in the order given."""

    def draw(*pages, stream=None, extra=b""):
        objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
        kids = []
        for page in pages:
            content = stream or b"\n".join(
                item
                if isinstance(item, bytes)
                else b"BT /F %d Tf %d %d Td (%s) Tj ET"
                % ((*item, 10)[3], item[0], 792 - item[1], item[2].encode())
                for item in page
            )
            objects.append(b"<</Length %d%s>>stream\n%s\nendstream" % (len(content), extra, content))
            objects.append(
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
                b"/Contents %d 0 R>>" % len(objects)
            )
            kids.append(b"%d 0 R" % len(objects))
        objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(kids), b" ".join(kids))
        data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
        for number, body in enumerate(objects, 1):
            table += b"%010d 00000 n \n" % len(data)
            data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(data))
        return data + table + trailer

    return draw
