"""graph6, sparse6, TU collections, archives, and files that are none of these."""

import bz2
import gzip
import io
import lzma
import random
import tarfile

import networkx as nx
import pytest
from dataset_tasks import assert_refused, counts, stored_graphs, upload, zipped

GRAPHS = [nx.gnp_random_graph(n, 0.3, seed=n) for n in [0, 1, 2, 3, 4, 8, 16, 17, 62, 63, 130]]
RING = "".join(f"{i} {(i + 1) % 300}\n" for i in range(300)).encode()
TU = {"X/X_A.txt": b"1, 3\n3, 1\n2, 4\n4, 5\n", "X/X_graph_indicator.txt": b"1\n2\n1\n2\n2\n7\n"}


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def tar_gzipped(files):
    return gzip.compress(tarred(files), mtime=0)


def just_gzipped(files):
    return gzip.compress(*files.values(), mtime=0)


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("line_end", [b"\n", b" \r\n\r\n", b"\r"])
@pytest.mark.parametrize(
    "format, encode", [("graph6", nx.to_graph6_bytes), ("sparse6", nx.to_sparse6_bytes)]
)
def test_graph6_and_sparse6_equal_networkx(tmp_path, format, encode, line_end, header):
    content = line_end.join(encode(graph, header=header).strip() for graph in GRAPHS)
    answer = upload(tmp_path, content)
    assert (answer["format"], answer["self_loops_dropped"]) == (format, 0)
    for stored, graph in zip(stored_graphs(tmp_path), GRAPHS, strict=True):
        assert nx.utils.graphs_equal(stored, graph)


def test_sparse6_loops_and_repeats_are_counted(tmp_path):
    answer = upload(tmp_path, nx.to_sparse6_bytes(nx.MultiGraph([(0, 1), (0, 1), (2, 2)])))
    assert counts(answer) == (1, 3, 1)
    assert (answer["self_loops_dropped"], answer["duplicates_merged"]) == (1, 1)


@pytest.mark.parametrize(
    "text, line, words",
    [
        ("C~\nD~\n", 2, "cut short"),
        ("C~\n\nC~~\n", 3, "too long"),
        ("C~\nC1\n", 2, "character"),
        ("C~ C~\n", 1, "one graph on a line"),
        (":Fa@x^\n:\n", 2, "cut short"),
        (":D~~~\n", 1, "5 nodes"),
        (":?\n", None, "empty"),
    ],
)
def test_damaged_lines_are_named(tmp_path, text, line, words):
    assert_refused(upload(tmp_path, text, "graphs.g6"), words, line)


@pytest.mark.parametrize("text", [":~~~~~~~~\n", "~~~~~~~~\n"])
def test_a_huge_declared_size_is_refused(tmp_path, text):
    assert_refused(upload(tmp_path, text), "nodes", code="too_large")


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gzipped])
def test_tu_collection(tmp_path, pack):
    clutter = {"__MACOSX/X/._X_A.txt": b"\0", "X/X_graph_labels.txt": b"0\n"}
    answer = upload(tmp_path, pack(TU | clutter))
    assert (answer["format"], answer["unmodelled"]["files"]) == ("tu", ["X_graph_labels.txt"])
    graphs = [(len(graph), list(graph.edges)) for graph in stored_graphs(tmp_path)]
    assert graphs == [(2, [(0, 1)]), (3, [(0, 1), (1, 2)]), (1, [])]


@pytest.mark.parametrize(
    "edges, words",
    [(b"1, 2", "different graphs"), (b"1, 7", "1 to 6"), (b"0, 1", "1 to 6"), (b"1", "two node")],
)
def test_damaged_tu_collection(tmp_path, edges, words):
    answer = upload(tmp_path, zipped(TU | {"X/X_A.txt": b"1, 3\n" + edges}))
    assert_refused(answer, words, 2)
    assert "X_A.txt" in answer["message"]


def test_half_a_tu_collection_is_not_merged_into_one_graph(tmp_path):
    assert_refused(upload(tmp_path, TU["X/X_A.txt"], "X_A.txt"), "TU collection")
    assert_refused(upload(tmp_path, zipped({"X_A.txt": TU["X/X_A.txt"]})), "TU collection")


@pytest.mark.parametrize("pack", [zipped, tarred, tar_gzipped])
@pytest.mark.parametrize(
    "files",
    [
        {"réseau/données.txt": RING, "README.txt": b"a b", ".DS_Store": b"\0"},
        {"n/meta.n": b"name: n", "n/out.n": RING, "n/ent.n.name": b"x"},
        {"nodes.csv": b"Id,Label\n", "network.csv": RING},
        {"nodes.csv": b"Id,Label\n", "edges.csv.gz": gzip.compress(RING)},
    ],
)
def test_the_graph_in_an_archive_is_found(tmp_path, pack, files):
    assert counts(upload(tmp_path, pack(files))) == (1, 300, 300)


@pytest.mark.parametrize(
    "files, words",
    [
        ({"a.txt": RING, "b_edges.txt": RING}, "a.txt, b_edges.txt"),
        ({"README": RING}, "no graph file"),
        ({"[Content_Types].xml": b"<", "xl/workbook.xml": b"<"}, "xlsx"),
    ],
)
def test_unclear_archives_are_refused(tmp_path, files, words):
    assert_refused(upload(tmp_path, zipped(files)), words)


@pytest.mark.parametrize("pack", [zipped, tar_gzipped])
def test_graph6_files_in_an_archive_are_joined(tmp_path, pack):
    files = {"a.g6": b"C~", "README": b"x", "b/b.s6.gz": gzip.compress(b":Fa@x^\n")}
    assert upload(tmp_path, pack(files))["notes"][0] == "files read: 2"
    assert [(len(graph), graph.size()) for graph in stored_graphs(tmp_path)] == [(4, 6), (7, 4)]
    assert_refused(upload(tmp_path, pack(files | {"c.g6": b"C~\nD~\n"})), "c.g6", 2)


def test_the_files_of_an_archive_share_the_limit(tmp_path):
    content = zipped({f"{i}.g6.gz": gzip.compress(b"C~" + b"\n" * 9000) for i in range(3)})
    answer = upload(tmp_path, content, limits={"unpacked_bytes": 20_000})
    assert_refused(answer, "unpacks", code="too_large")


def test_joined_gzip_files_are_read_whole(tmp_path):
    content = gzip.compress(RING[:999]) + gzip.compress(RING[999:]) + bytes(100)
    assert counts(upload(tmp_path, content)) == (1, 300, 300)


@pytest.mark.parametrize("pack", [zipped, tar_gzipped, just_gzipped])
def test_damage_never_gives_another_graph(tmp_path, pack):
    content, draw = pack({"ring.txt": RING}), random.Random(1)
    for size in [4, len(content) - 1, *draw.sample(range(4, len(content)), 8)]:
        assert upload(tmp_path, content[:size])["code"] == "bad_data"
    for place in draw.sample(range(len(content)), 20):
        damaged = bytearray(content)
        damaged[place] ^= 1 << draw.randrange(8)
        answer = upload(tmp_path, damaged)
        assert answer.get("code") == "bad_data" or counts(answer) == (1, 300, 300)


@pytest.mark.parametrize("pack", [zipped, tar_gzipped, just_gzipped])
def test_over_expansion_is_refused(tmp_path, pack):
    content = pack({"edges.txt": b"1 2\n" * 1_000_000})
    answer = upload(tmp_path, content, limits={"unpacked_bytes": 2_000_000})
    assert_refused(answer, "unpacks", code="too_large")


@pytest.mark.parametrize(
    "content, words",
    [
        ("\ufeff<?xml version='1.0'?>\n<svg>", "XML"),
        ("[[0, 1], [1, 2]]", "JSON"),
        ("digraph G {\na -> b\n}", "DOT"),
        ("&DI?AO?\n", "digraph6"),
        (bz2.compress(RING), "bzip2"),
        (lzma.compress(RING), "xz"),
        (gzip.compress(zipped({"a": RING}), mtime=0), "second time"),
        (RING.decode().encode("utf-16-le"), "UTF-16"),
        (random.Random(1).randbytes(999), "binary"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_other_formats_are_named_and_never_misread(tmp_path, content, words):
    assert_refused(upload(tmp_path, content), words)
