"""Workbooks written as XML, so that they can hold what a library would not write."""

from zipfile import ZIP_DEFLATED, ZipFile

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT = (
    "http://purl.oclc.org/ooxml/spreadsheetml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships",
)


def text(value):
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>'


HEADER = f"<row>{text('id')}{text('age')}</row>"


def write_xlsx(path, rows, after="", *, calculation="", strings="", namespaces=(MAIN, RELATIONS)):
    main, relations = namespaces
    package = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    parts = {
        "_rels/.rels": f'{package}<Relationship Id="r" Type="{relations}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{relations}"><sheets>'
        f'<sheet name="S" sheetId="1" r:id="a"/></sheets><calcPr {calculation}/></workbook>',
        "xl/_rels/workbook.xml.rels": f'{package}<Relationship Id="a" Type="{relations}/worksheet" '
        'Target="worksheets/sheet1.xml"/></Relationships>',
        "xl/sharedStrings.xml": f'<sst xmlns="{main}">{strings}</sst>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{main}"><sheetData>{HEADER}{rows}</sheetData>'
        f"{after}</worksheet>",
    }
    return _zip(path, parts)


def ods_cell(shown, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"


def write_ods(path, *rows, repeats=1):
    prefixes = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{row}</table:table-row>' for row in rows
    )
    header = f"<table:table-row>{ods_cell('id')}{ods_cell('age')}</table:table-row>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {prefixes}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{header}{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    return _zip(path, parts)


def _zip(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path
