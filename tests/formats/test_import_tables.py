"""Edge lists, CSV and TSV, as people and their tools save them."""

import io
from itertools import pairwise

import networkx as nx
import pytest
from dataset_tasks import assert_refused, counts, stored_graphs, upload

NUMBERS = [("10", "20"), ("20", "30"), ("30", "10"), ("30", "40"), ("50", "40")]
NAMES = [("ann", "bob"), ("bob", "Zoë"), ("Zoë", "ann"), ("Zoë", "dee"), ("eve", "dee")]
EDGES = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]

# The text above the rows, and the form of a row: ends u and v, and its number i.
FORMS = [
    ("", "{u} {v}\n"),
    ("", "  {u} \t {v}  \r\n"),
    ("", "{u},{v}\r"),
    ("", "{u}|{v}\n\n"),
    ("", "{u};{v};0,5\n"),
    ("", "{u} {v} 0.5 123456\n"),
    ("", "{u} {v} {{'weight': 2, 'color': \"red\"}}\n"),
    ("", "{u} {v} # a remark\n"),
    ("", "{u},{v},,\n,,,\n"),
    ("", "{u},{v},friend\n"),
    ("", '"{u}" "{v}"\n'),
    ("", "{u},\t{v}\u00a0\n"),
    ("\ufeff", "{u},{v}\r\n"),
    ("# Directed graph\n# FromNodeId\tToNodeId\n", "{u}\t{v}\n"),
    ("% sym unweighted\n% 5 5 5\n", "{u} {v} \n"),
    ("# weight,source,target\n", "{i},{u},{v}\n"),
    ("#source,target\n", "{u},{v}\n"),
    ("#made by a script\n", "{u} {v}\n"),
    ("\ufeffSource,Target\r\n", "{u},{v}\r\n"),
    ("sep=;\nSOURCE;TARGET;Weight\n", "{u};{v};1,5\n"),
    (" from , to ,\n", " {u} , {v} ,\n"),
    ("weight\tto\tfrom\n", "2\t{v}\t{u}\n"),
    (",source,target\n", "{i},{u},{v}\n"),
    (",0,1\n", "{i},{u},{v}\n"),
    ('"","V1","V2"\n', '"{i}","{u}","{v}"\n'),
    ("Unnamed: 0,node_1,node_2\n", "{i},{u},{v}\n"),
    (":START_ID(Person),role,:END_ID(Person)\n", '{u},"one, ""two""\nthree",{v}\n'),
    ("id,from_time,to_time,from_account,to_account\n", "{i},1,2,{u},{v}\n"),
    ("source_name,target_name,source_id,target_id\n", "x,y,{u},{v}\n"),
    ("protein1 protein2 combined_score\n", "{u} {v} 900\n"),
    ("timestamp,buyer,seller,amount\n", "2020-01-01 10:00:00,{u},{v},1.5\n"),
    ("user_id,friend_id\n", "{u},{v}\n"),
    ("id,manager_id\n", "{u},{v}\n"),
    ("Our network\n\n", "{u},{v}\n"),
    ("Our network, as of May,,\nExported:,today,\n,,\nSource,Target,Weight\n", "{u},{v},1\n"),
    ("Links from A to B\nsource target\n", "{u} {v}\n"),
    ("", "source,target\n{u},{v}\n"),
    ('"V1" "V2"\n', '"{i}" "{u}" "{v}"\n'),
    (" who | whom \n-----+------\n", " {u} | {v}\n"),
    ("| src | dst |\n|:--|--:|\n", "| {u} | {v} |\n"),
    ("row,col,data\n", "{u},{v},1\n"),
    ("key,value\n", "{u},{v}\n"),
    ("employee,manager\n", "{u},{v}\n"),
]


def write(top, row, ends):
    return top + "".join(row.format(u=u, v=v, i=i) for i, (u, v) in enumerate(ends))


def assert_is_the_graph(folder, answer):
    assert counts(answer) == (1, 5, 5)
    assert answer["duplicates_merged"] == answer["self_loops_dropped"] == 0
    assert sorted(stored_graphs(folder)[0].edges) == EDGES


@pytest.mark.parametrize("ends", [NUMBERS, NAMES], ids=["numbers", "names"])
@pytest.mark.parametrize("top, row", FORMS)
def test_every_form_gives_the_same_graph(tmp_path, top, row, ends):
    assert_is_the_graph(tmp_path, upload(tmp_path, write(top, row, ends)))


@pytest.mark.parametrize("ends", [NUMBERS, NAMES], ids=["numbers", "names"])
@pytest.mark.parametrize(
    "top, row, foot",
    [
        ("", "{u} {v}\n", "(5 rows)\n"),
        ("src,dst\n---,---\n", "{u},{v}\n", "\n(5 rows affected)\n"),
        ("+---+---+\n| p | q |\n+---+---+\n", "| {u} | {v} |\n", "+---+---+\n5 rows in set (0 s)"),
    ],
)
def test_what_an_sql_shell_adds_is_passed_over(tmp_path, top, row, foot, ends):
    assert_is_the_graph(tmp_path, upload(tmp_path, write(top, row, ends) + foot))


def test_a_header_of_unknown_words_is_told_by_the_rest(tmp_path):
    words = [a + b * 3 for a in "abcdefghijkl" for b in "mnopqrstuv"]
    upload(tmp_path, write("hero,villain\n", "{u},{v}\n", pairwise(words)))
    assert nx.utils.graphs_equal(stored_graphs(tmp_path)[0], nx.path_graph(120))


def test_notes_quote_no_row_that_may_be_an_edge(tmp_path):
    answer = upload(tmp_path, "ann,bob,secret,weight\n1,2,7,1\n2,3,7,1\n")
    assert answer["unmodelled"]["edge_attributes"] == ["3", "weight"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "latin-1"])
def test_encodings(tmp_path, encoding):
    text = write("\ufeff" * ("16" in encoding) + "Source\tTarget\r\n", "{u}\t{v}\r\n", NAMES)
    assert_is_the_graph(tmp_path, upload(tmp_path, text.encode(encoding)))


@pytest.mark.parametrize(
    "text, nodes, edges",
    [
        ("007 7\n7 07\n7.5 7\n", 4, 3),
        ("source,target\n1,2.0\n2,3.0\n", 3, 2),
        ("1,2.0\n2,3.0\n", 3, 2),
        ("from,to\n99999,1e+05\n100000,100001\n", 3, 2),
        ("1.5e+00 1.0e+00\n1.5e+00 2.0e+00\n", 3, 2),
        ("10.0.0.0 10.0.0\n", 2, 1),
        ("0,1\nann,bob\nbob,eve\n", 3, 2),
        ("who,whom\nAnn,Bob\nBob,Éve\nÉve,Ann\n", 3, 3),
        ("1,red\n2,red\n3,blue\n", 5, 3),
        ("".join(f"{i} {i + 1} {i % 5}\n" for i in range(150)), 151, 150),
        ("12345678901234567890 12345678901234567891\n12345678901234567890 1", 3, 2),
        ("a#1 a#2\na#2 a\n", 3, 2),
        ("#ai,#ml\n#ml,#data\n", 3, 2),
        ("source,target\n#ai,ml\nml,#data\n", 3, 2),
        ("1 2\n#2 3\n", 2, 1),
        ("a,A\nA,a \n", 2, 1),
        ('"Doe, J.","Roe, R."\n"Roe, R.",5" disk\n', 3, 2),
        ("New York\tSan José\nSan José\tRome\n", 3, 2),
        (f"{'x' * 200} {'x' * 201}\n{'x' * 200} y\n", 3, 2),
        ("node1,node2\nnode2,node3\n", 3, 2),
        ("user1,user2\nuser3,user4\n", 4, 2),
        ("a b\nc d\n", 4, 2),
        ("source,target\nsource,code\n", 2, 1),
        ("1 2\n2 3 0.5\n3 4\n", 4, 3),
        ("1,2,\n2,3,7\n", 3, 2),
        ("1 2 0,5\n2 3 0,5\n", 3, 2),
        ("hero,villain\n1,2\n", 2, 1),
        ("hero,villain\nh1,v1\nh1,v2\nh2,v2\n", 4, 3),
        ("userId,movieId,rating\n1,1,5\n2,1,3\n", 3, 2),
        ("% bip unweighted\n1 1\n1 2\n2 1\n", 4, 3),
        ("graph,source,target\nx,1,2\ny,1,2\nx,2,3\n", 5, 3),
    ],
)
def test_ids_are_opaque_and_rows_are_all_read(tmp_path, text, nodes, edges):
    assert counts(upload(tmp_path, text))[1:] == (nodes, edges)


def test_loops_and_repeats_are_counted(tmp_path):
    answer = upload(tmp_path, "1 2\n2 1\n1 2\n3 3\n")
    assert counts(answer) == (1, 3, 1)
    assert (answer["self_loops_dropped"], answer["duplicates_merged"]) == (1, 2)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("1 2\n2 3\n", False),
        ("1 2\n1 2\n2 3\n", False),
        ("1 2\n2 1\n2 3\n", True),
        ("# Directed graph\n1 2\n2 1\n", False),
        ("% asym unweighted\n1 2\n", True),
        ("Source,Target,Type\n1,2,Directed\n", True),
        ("Source,Target,Type\n1,2,Undirected\n2,1,Undirected\n2,3,Undirected\n", False),
    ],
)
def test_looks_directed(tmp_path, text, expected):
    assert upload(tmp_path, text)["looks_directed"] is expected


def test_notes_say_what_was_left_out(tmp_path):
    answer = upload(tmp_path, "Title\n,source,target,weight\n0,a,b,1\n# gone\n1,b,c,1\n")
    assert answer["format"] == "csv"
    assert answer["notes"] == [
        "skipped the title above line 2",
        "comment lines skipped among the edges: 1",
    ]
    assert answer["unmodelled"]["edge_attributes"] == ["1", "weight"]
    assert answer["lines"] == dict(total=5, edges=2, nodes=0, headers=2, comments=1, blank=0)


NEIGHBORS = [(i, (i + 1) % 6) for i in [1, 0, 3, 2, 5, 4]]
COUNTS_FIRST = "11 10\n" + "".join(f"{i} {i + 1}\n" for i in range(10))


@pytest.mark.parametrize(
    "text, line, words",
    [
        ("1 2\n\n3\n", 3, "needs two nodes"),
        ("source,target\r\nsecret,\r\n", 2, "column 2 is empty"),
        ("source,target\na,b\nsecret, J.,b\n", 3, "3 fields, but the header has 2"),
        ("1 2 3 4\n2 3\n", 2, "one edge on a line"),
        ('a,b\nb,"secret\nc,d\n', 2, "never closed"),
        ('a,b\nb,"secret\nc",d\n', 2, "quote"),
        ("0 1 1\n1 0 0\n1 0 0\n", 1, "matrix"),
        (",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", 1, "matrix"),
        ("2 1 3\n1 2 5\n3 5 2\n", 1, "matrix"),
        ("".join(f"{i} 2 3 4 5\n" for i in [7, 7, 8, 8, 9]), 1, "matrix"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0\n", 1, "matrix"),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0\n', 1, "matrix"),
        ("3 2 4\n1 5 2\n2 1 3\n4 3 5\n5 4 1\n", 1, "adjacency list"),
        ("a,b,secret\nb,secret,a\nsecret,a,b\n", 1, "adjacency list"),
        ("node,n1,n2,n3\n" + write("", "{u},{v},{i},9\n", NEIGHBORS), 1, "adjacency list"),
        (write("", "{u} {v} 5{i}\n", [(7 * i, 100 + i) for i in range(200)]), 1, "adjacency list"),
        ('node,friends\n1,"2,3"\n2,"1,3"\n3,"1,2"\n', 2, "adjacency list"),
        ("1,2\n2,3\nTotal,2\n", 3, "totals"),
        ("from,to\nann,secret\nTotal,1\n", 3, "totals"),
        ("1,2\n2,3\nsecret,2\n", 3, "a word stands in a column of numbers"),
        ("source,target\nint,long\n1,2\n", 2, "units"),
        ("graph,source,target\nsecret,p,q\n1,ann,bob\n", 2, "units"),
        ("graph,source,target\nid,id,id\ng,ann,bob\n", 2, "units"),
        *[(f"from,to\nann,bob\nbob,{end}\n", 3, "missing") for end in ["NA", "NULL", "\\N"]],
        ("node,degree\n1,2\n2,1\n", 1, "give source and target"),
        ("1 -- 2\n2 -- 3\n", 1, "relation"),
        ("1: 2 3\n2: 1 3\n3: 1 2\n", 1, "adjacency list"),
        ("".join(f"{i},{i // 2},{i + 1}\n" for i in range(9)), 1, "row numbers"),
        ("0.5 1 2\n0.7 2 3\n", 1, "weight"),
        ("secret knows bob\nbob knows eve\n", 1, "give source and target"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", 1, "need quotes"),
        ("team,worker,boss\n1,20,30\n2,30,40\n", 1, "give source and target"),
        ("Id,Label\n1,secret\n", 1, "give source and target"),
        ("hero,villain\nsecret,bob\nbob,eve\n", 1, "header=true"),
        (COUNTS_FIRST, 1, "header=true"),
        ("a,b\nsource,target\nb,c\n", 2, "names the columns"),
        ("1 2\n#secret 2\n", 2, "comment or an edge"),
        ("source,target\n1,2\n2,#N/A\n", 3, "spreadsheet"),
        ("source,target\n1,2\n2,1.23457E+11\n", 3, "E notation"),
        ("1,2\n2,3 # secret\n", 2, "comment follows"),
        ("1 2\n" * 2000 + "2 \0\n", 2001, "zero byte"),
        ("1 2\n2 " + "3" * 2**20, 2, "longer than"),
        ("", None, "empty"),
        ("source,target\n", None, "empty"),
        ("# nothing\n\n", None, "empty"),
        ("\n" * 2**22, None, "no edge"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_doubtful_tables_are_refused_without_quoting_ids(tmp_path, text, line, words):
    answer = upload(tmp_path, text)
    assert_refused(answer, words, line)
    assert "secret" not in answer["message"]


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("hero,villain\nann,bob\nbob,eve\n", {"header": "true"}, (1, 3, 2)),
        ("hero,villain\nann,bob\nbob,eve\n", {"header": "false"}, (1, 5, 3)),
        (COUNTS_FIRST, {"header": "true"}, (1, 11, 10)),
        ("team,worker,boss\n1,2,3\n1,3,4\n", {"source": "Worker", "target": "boss"}, (1, 3, 2)),
        ("ann knows bob\nbob knows eve\n", {"source": "1", "target": "3"}, (1, 3, 2)),
        ("1 2 3 4\n2 3\n", {"source": "1", "target": "2"}, (1, 3, 2)),
        ("from,to\nZA,NA\nNA,AO\n", {"literal_ids": True}, (1, 3, 2)),
        ("1 2\n2 2.0\nroot 1\n", {"literal_ids": True}, (1, 4, 3)),
        ("0,0 0,1\n0,1 1,1\n", {"format": "edgelist"}, (1, 3, 2)),
        ("<a> <b>\n<b> <c>\n", {"format": "edgelist"}, (1, 3, 2)),
    ],
)
def test_options_settle_doubts(tmp_path, text, options, expected):
    assert "code" in upload(tmp_path, text)
    assert counts(upload(tmp_path, text, **options)) == expected


@pytest.mark.parametrize(
    "options, param",
    [
        ({"edge_label": "from"}, "edge_label"),
        ({"source": "from"}, "target"),
        ({"source": "from", "target": "nowhere"}, "target"),
        ({"source": "3", "target": "1"}, "source"),
        ({"source": "1", "target": "from"}, "target"),
        ({"format": "xlsx"}, "format"),
    ],
)
def test_wrong_options_are_named(tmp_path, options, param):
    answer = upload(tmp_path, "from,to\n1,2\n", **options)
    assert (answer["code"], answer["param"]) == ("invalid_request", param)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_of_many_windows_equals_networkx(tmp_path, line_end):
    graph = nx.gnm_random_graph(20_000, 120_000, seed=1)
    lines = [f"{'n' * (u % 9)}{u} {'n' * (v % 9)}{v}" for u, v in graph.edges]
    text = line_end.join(lines)
    upload(tmp_path, text)
    expected = nx.convert_node_labels_to_integers(nx.read_edgelist(io.StringIO(text)))
    assert nx.utils.graphs_equal(stored_graphs(tmp_path)[0], expected)
    assert_refused(upload(tmp_path, text + line_end + "lone"), "two nodes", len(lines) + 1)


def test_limits(tmp_path):
    clique = "".join(f"{u} {v}\n" for u in range(5) for v in range(5) if u != v)
    assert counts(upload(tmp_path, clique, limits={"edges": 10})) == (1, 5, 10)
    for text, words in [
        (clique, "edges"),
        ("1 2\n" * 1000, "edges"),
        ("".join(f"{i} {i}\n" for i in range(10)), "nodes"),
        ("# graph 0: 1000000000000 nodes\n", "nodes"),
    ]:
        assert_refused(upload(tmp_path, text, limits={"edges": 9}), words, code="too_large")


@pytest.mark.parametrize("header, weight", [("0,1", ""), ("0,1,2", ",5")])
def test_the_column_numbers_of_pandas_are_no_edge(tmp_path, header, weight):
    def path(start, edges):
        return f"{header}\n" + "".join(
            f"{i},{i + 1}{weight}\n" for i in range(start, start + edges)
        )

    assert counts(upload(tmp_path, path(1000, 200))) == (1, 201, 200)
    assert counts(upload(tmp_path, path(2, 200))) == (1, 203, 201)
    assert_refused(upload(tmp_path, path(1000, 20)), "header=true", 1)


@pytest.mark.parametrize("space, nodes", [("Movie", 4), ("Person", 2)])
def test_each_id_space_of_neo4j_has_its_own_nodes(tmp_path, space, nodes):
    text = f":START_ID(Person),:END_ID({space})\n1,2\n2,1\n"
    assert counts(upload(tmp_path, text)) == (1, nodes, nodes // 2)


def test_lgl_is_not_taken_for_edges_under_comments(tmp_path):
    assert_refused(upload(tmp_path, "# ann\nbob 1\ncy 2\n# bob\ncy 1\n", "friends.lgl"), "LGL")
