"""The targets for other tools' files. An input picks a sound file, and changes its words."""

import re
import struct
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from fabricdesigner import analyze, export, read_catalog
from fabricdesigner.exchange.importers.device_types import import_device_types
from fabricdesigner.exchange.importers.existing_racks import import_racks
from fabricdesigner.exchange.importers.readers.sources import read_sources
from fabricdesigner.exchange.importers.to_design.design import design_from
from fabricdesigner.exchange.tables.price_list import read_price_list
from fabricdesigner.exchange.tables.rack_list import read_rack_list
from fabricdesigner.model.edits.general import empty_design
from fabricdesigner.quotes.check import check_quotes
from fabricdesigner.quotes.prices import apply_prices
from fabricdesigner.quotes.reading import read_quote
from fabricdesigner.quotes.workbook import write_comparison
from fabricdesigner.revisions.returned_sheets import read_progress
from fabricdesigner.verify.verdict import verify
from tests.exchange.samples import LLDP, SUBNET
from tests.exchange.saving import save_book
from tests.fuzz.own_files import FRACTIONS, NUMBERS, TEXTS, use
from tests.helpers import cluster

WORDS = [
    *map(str, (*NUMBERS, *FRACTIONS)),
    *TEXTS,
    *"\"'[]{}(),;:/+-.#@%$\n\t²٣\x7f",
    *("nan", "inf", "1e999", "9" * 5000, "null", "\\ud800", "1,2,,3", "1/1+1/2", "3-Jan", "4-1"),
    *("leaf01", "gpu01", "1/1", "swp1s0", "OSFP1P1", "eth0", "qm9700", "gb200-nvl72", "exit"),
]
_WORD = re.compile(r"[\w.]+|[^\w.]")
_CABLES = """Source rack;Source U;Source device;Source port;Dest device;Dest port;Length;Speed
A01;U3;gpu01;mlx5_0;leaf01;1/1;2,5 m;400G
A01;11;gpu02;mlx5_0;leaf01;1/2;10 ft;NDR
"""
_DEVICES = """Device;Model;Role;Rack;U;Height U;Face;Network;Plane;Rails
leaf01;qm9700;leaf;A02;40;1;rear;compute;1;1+2
gpu01;Acme;node;A01;3;8;front;;;
"""
_RACKS = """Rack;Hall;Row;X m;Y m;Height U;Limit kW;Occupied units;Load kW;Facing;Width;Depth
A01;H1;A;0,6;1,25;48;35;1-4, 40;2,5;south;600;1200
A02;H1;A;1,8;1,25;42U;17500 W;U1-U2;0;N;800;1200
B01;H2;B;;;48;35;all;1;east;600;1100
"""
_PRICES = """Part;Unit price;Discount %;Currency
MQM9700-NS2F;25,000.50;5;USD
MMA4Z00-NS;$1200;12.5%;USD
"""
_QUOTE = """Acme Networks;Quote 17;Prices in USD
Line;SKU;Mfr part number;Description;Qty;UOM;List price;Disc %;Total
1;A-100;NV-MQM9700-NS2F;Switch;1;ea;25,000.50;5;23750.48
2;A-200;MMA4Z00-NS-FLT;Transceiver;8;ea;$1200;12.5%;8400
3;A-300;MFP7E20-N003;Fibre;1;pack of 9;100;0;100
4;A-400;;MMA4Z00-NS compatible;5;ea;POA;;
;;;Freight;;;;;250
;;;Total;;;;;32500.48
"""
_TICKS = """Cable ID;Leg;Pulled;Plugged;Tested;Initials;Notes
C000001;1;x;14.3.2031;no;AB;tight
C000002;1;yes;x;x;CD;spare
"""
_RESULTS = """Project;Hall 2
Cable ID;Fibre;Wavelength;Result;Loss (dB);Date;Time;Design;Revision
C000001;1;850;PASS;0,42;14.03.2031;09:12;Untitled;not issued
;2;1300;FAIL;2,6;;;;
C000001-02;;;PASS*;-0,05;2031-03-15T10:00:00+01:00;;;
L000002;;;Pass;2.35 dB;15 Mar 2031 2:05 PM;;;
"""
_SERIALS = """Device;Port;Cable ID;Serial number;Z module serial
gpu001;;;1660123;
leaf01;1/1;;MT2301X1;
;;C000002 B0001;MT2301X2;MT2301X3
"""
_SCANS = "C000001\nMT2301X1\ngpu001;1660123\n"
_DEVICE_TYPE = """manufacturer: Acme
model: Box
slug: "acme-box"
u_height: 4
weight: 20
power-ports: [{name: PSU, maximum_draw: 900}]
interfaces:
  - {name: "eth0", type: 1000base-t, mgmt_only: true}
""" + "".join(f'  - {{name: "p{nth}", type: 400gbase-x-osfp}}\n' for nth in range(4))
_RACK_TYPE = """model: "Tall"
form_factor: 4-post-cabinet
u_height: 48
outer_width: 800
max_weight: 1000
"""


@cache
def _plan():
    design = cluster("dgx-h100", 1, "qm9700")
    return design, analyze(design)


@cache
def _dumps():
    texts = [*SUBNET.values(), *LLDP.values()]
    with tempfile.TemporaryDirectory() as folder:
        for key in ("dot", "topo", "graphml"):
            [written] = export(_plan()[0], folder, key)
            texts.append(written.read_text())
    return texts


def _changed(text, data, notes):
    """Eight bytes are one change: where, how, and which word goes there."""
    words = _WORD.findall(text)
    for start in range(1, min(len(data), 41) - 7, 8):
        at, which, how, raw = struct.unpack_from("<HHB3s", data, start)
        places = [nth for nth, word in enumerate(words) if how % 4 == 0 or word.isalnum()]
        if not places:
            break
        at, choices = places[at % len(places)], words if how < 40 else WORDS
        new = raw.decode("latin-1") if how > 235 else choices[which % len(choices)]
        notes.append((words[at][:20], new[:20]))
        words[at] = words[at] + new if how % 5 == 0 else new
    return "".join(words)


def _cell(text):
    return float(text) if re.fullmatch(r"-?[0-9]{1,40}(\.[0-9]+)?", text) else text


@contextmanager
def changed_file(texts, data, notes, name="leaf01.txt", may_be_book=False):
    pick = sum(data[:1])
    text = _changed(texts[pick % len(texts)], data, notes)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        if may_be_book and pick > 230 and text.replace("\n", "").isprintable():
            rows = [[_cell(cell) for cell in line.split(";")] for line in text.split("\n")]
            save_book(path, {"Data": rows})
        else:
            path.write_text(text, encoding="utf-8")
        yield path


def _imported(paths, data):
    design = use(design_from(read_sources(paths), read_catalog()), data)
    if sum(data) % 4 == 0:
        verify(design, read_sources(paths), False)
    return design


def dump(data, notes):
    with changed_file(_dumps(), data, notes) as path:
        return _imported([path], data)


def sheet(data, notes):
    """A cable sheet with its tables of devices and racks, of which one is changed."""
    tables = [_CABLES, _DEVICES, _RACKS]
    with changed_file(tables, data, notes, may_be_book=True) as path:
        del tables[sum(data[:1]) % len(tables)]
        for nth, text in enumerate(tables):
            path.with_name(f"{nth}.csv").write_text(text, encoding="utf-8")
        return _imported([path.parent], data)


def racks(data, notes):
    with changed_file([_RACKS], data, notes, may_be_book=True) as path:
        return use(import_racks(empty_design(read_catalog()), read_rack_list(path)).design, data)


def prices(data, notes):
    with changed_file([_PRICES], data, notes, may_be_book=True) as path:
        return read_price_list(path)


def quote(data, notes):
    with changed_file([_QUOTE], data, notes, may_be_book=True) as path:
        design, analysis = _plan()
        checks = check_quotes(design, analysis, design.catalog, [read_quote(path)], [])
        write_comparison(checks, design.name, "USD", path.with_suffix(".xlsx"))
        return apply_prices(design, analysis, checks[0]).design


def ticks(data, notes):
    with changed_file([_TICKS], data, notes, may_be_book=True) as path:
        return use(read_progress(*_plan(), path).design, data)


def _recorded(texts, data, notes):
    """Read a file twice, since the second reading meets the records of the first."""
    with changed_file(texts, data, notes, may_be_book=True) as path:
        design, analysis = _plan()
        design = read_progress(read_progress(design, analysis, path).design, analysis, path).design
        if sum(data) % 8 == 0:
            export(design, path.with_name("done.pdf"), "completion")
        return use(design, data)


def results(data, notes):
    return _recorded([_RESULTS], data, notes)


def serials(data, notes):
    return _recorded([_SERIALS, _SCANS], data, notes)


def types(data, notes):
    with changed_file([_DEVICE_TYPE, _RACK_TYPE], data, notes, "a.yaml") as path:
        return import_device_types([path], path.with_suffix(".toml"))


_TARGETS = dump, sheet, racks, prices, quote, ticks, results, serials, types
OTHER_FILES = {one.__name__: one for one in _TARGETS}
