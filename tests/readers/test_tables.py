"""Tables of expression as people and their tools save them."""

import gzip
import io

import pandas as pd
import pytest

from pbnflow.config.data import Design
from pbnflow.data.dataset import open_dataset, sample_table, save_dataset
from pbnflow.data.loading import dataset_of
from pbnflow.data.matching import by_sample
from pbnflow.data.sheets import read_sheet
from pbnflow.errors import InputError
from pbnflow.tables import read_table, write_table
from tests.readers.small import COHORTS, COUNTS, SAMPLES, SHEET, assert_clean, said, sheet_with

SAVED_AS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "  "),
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "Windows title": lambda text: ('Étude "1, März\n' + text).encode("cp1252"),
    "padded title": lambda text: "My study,,\n,,\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n,,\n"),
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "empty columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "quoted": lambda text: "".join(
        '"' + line.replace(",", '","') + '"\n' for line in text.splitlines()
    ),
    "R's row names": lambda text: text.split(",", 1)[1],
    "letter case": lambda text: (
        text.replace("s3,ill", "s3,ILL").replace("group", "Group").replace("gene,s1", "gene,S1")
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_way_a_file_was_saved_changes_nothing(load, way):
    assert_clean(load(SAVED_AS[way](COUNTS), SAVED_AS[way](SHEET)))


def test_gzip_and_excel(load, tmp_path):
    assert_clean(load(gzip.compress(COUNTS.encode()), gzip.compress(SHEET.encode()), ".csv.gz"))
    for name, text in (("counts", COUNTS), ("sheet", SHEET)):
        cells = [
            [int(c) if c.isdigit() else c for c in line.split(",")] for line in text.splitlines()
        ]
        pd.DataFrame([["A title"], [], *cells]).to_excel(
            tmp_path / f"{name}.xlsx", header=False, index=False
        )
    assert_clean(load(tmp_path / "counts.xlsx", tmp_path / "sheet.xlsx"))


def test_the_genes_need_not_come_first(load):
    assert_clean(load("\n".join(",".join(row.split(",")[::-1]) for row in COUNTS.splitlines())))


def test_a_row_of_groups_may_stand_above_the_header(load):
    assert_clean(load("group,ill,ill,ill,well,well,well\n" + COUNTS))


def test_featurecounts_output(load):
    rows = [line.split(",", 1) for line in COUNTS.splitlines()[1:]]
    header = "Geneid,Chr,Start,End,Strand,Length," + ",".join(f"/bam/s{k}.bam" for k in range(1, 7))
    lines = [header, *(f"{gene},1;1,5;90,20;99,+;+,24,{values}" for gene, values in rows)]
    comment = '# Program:featureCounts v2; Command:"featureCounts" "-a"\n'
    dataset = load(comment + "\n".join(lines).replace(",", "\t"))
    assert_clean(dataset)
    assert dataset.notes == ()


def test_nothing_is_dropped_silently(load):
    extra = "__no_feature,9,9,9,9,9,9\n1-Mar,1,1,1,1,1,1\n2024-09-02,1,1,1,1,1,1\nAXL,4,0,0,0,0,0\n"
    lines = (COUNTS.replace("AXL,10", "AXL,6") + extra).splitlines()
    counts = "\n".join([lines[0] + ",empty,stranger", *(line + ",0,5" for line in lines[1:])])
    dataset = load(counts, SHEET + "empty,ill,a\nabsent,ill,a\nodd,unsure,a\n")
    assert_clean(dataset)
    for named in ("__no_feature", "1-Mar, 2024-09-02", "sum: AXL", "empty", "absent", "odd"):
        assert named in said(dataset)
    table = sample_table(dataset).set_index("sample")
    assert table.left_out[table.left_out != ""].to_dict() == {
        "absent": "not in the counts",
        "empty": "all its values are zero",
        "odd": "group is unsure",
        "stranger": "not in the sample sheet",
    }
    assert list(table) == ["cohort", "subject", "time", "left_out", "treatment", "held", "position"]


@pytest.mark.parametrize("decimal", [".", ","])
def test_estimated_counts_are_rounded(load, decimal):
    assert_clean(load(COUNTS.replace(",", ";").replace(";10;", f";10{decimal}4;")))


def labelled(titles, *rows):
    """A table whose rows begin with these cells."""
    return "\n".join([f"{titles},{','.join(SAMPLES)}", *(f"{row},1,2,3,4,5,6" for row in rows)])


@pytest.mark.parametrize(
    "rows",
    [
        ("gene", "558", "3725"),
        ("", "558.0", "3725.0"),
        ("ID_REF", "558_at", "3725_at"),
        ("gene", "ENSG00000167601.11", "ENSG00000177606.3_2"),
        ("gene", "gene:ENSG00000167601", "ENSG00000177606.1_PAR_Y"),
        ("gene", "ENSG00000167601.3_AXL", "JUN_ENSG00000177606"),
        ("gene", "AXL|558", "3725|JUN"),
        ("gene", "AXL (558)", "JUN (ENSG00000177606)"),
        (",Feature", "1,ENSG00000167601", "2,ENSG00000177606"),
        (",target_id", "900,ENSG00000167601", "3,ENSG00000177606"),
        (",X", "2,558", "1,3725"),
        ("...1,hugo", "3,AXL", "1,JUN"),
        ("Name,Description", "ENSG00000000001.1,AXL", "ENSG00000000002.1,JUN"),
        ("gene_name,GeneID", "AXL receptor kinase,558", "Jun proto-oncogene,3725"),
        ("probe,alias,Gene.symbol", "p1,UFO,AXL", "p2,AP1,JUN"),
        ("tracking_id,gene_short_name,locus", "XLOC_000001,AXL,1:5-9", "XLOC_000002,JUN,2:5-9"),
        ("chrom,biotype,id", "chr1,lncRNA,AXL", "chr2,coding,JUN"),
        ("gene_id", "gene-AXL", "gene-JUN|JUN"),
        ("gene_id", "MSTRG.1|AXL", "JUN|JUN"),
        ("gene", "GeneID:558", "hsa:3725"),
        ("gene", "ensg00000167601", "ENSG00000177606.3.1"),
        ("gene", "ENSG00000167601_AXL_protein_coding", "JUN|ENSG00000177606|protein_coding"),
        ("gene", "GRCh38_ENSG00000167601", "GRCh38_ENSG00000177606"),
        ("gene_id,transcript_name", "ENSG00000167601,AXL-201", "ENSG00000177606,JUN-201"),
        ("gene_id,band", "ENSG00000167601,19q13.2", "ENSG00000177606,1p32.1"),
        ("ensembl,description", "ENSG00000167601,receptor", "ENSG00000177606,oncogene"),
        ("gene,mouse_ortholog_symbol", "AXL,Axl", "JUN,Jun"),
        ("ID_REF,ORF", "1007_s_at,AXL", "1053_at,JUN"),
    ],
)
def test_the_genes_are_found_by_what_the_columns_hold(load, rows):
    assert list(load(labelled(*rows)).values.index) == ["AXL", "JUN"]


@pytest.mark.parametrize(
    "ids", [("11651", "56637"), ("ENSMUSG00000001729.2", "ENSMUSG00000022812")]
)
def test_mouse_ids_become_symbols(load, ids):
    assert list(load(labelled("gene", *ids)).values.index) == ["Akt1", "Gsk3b"]


@pytest.mark.parametrize(
    "rows",
    [
        ("", "1", "2", "3"),
        ("gene", "3", "1", "2"),
        ("ID_REF", "207", "558", "3725"),
        ("", "207", "558", "7892501", "8180418"),
    ],
)
def test_row_and_probe_numbers_are_not_entrez_ids_unless_the_user_says_so(load, rows):
    kept = load(labelled(*rows))
    assert list(kept.values.index) == sorted(rows[1:])
    assert "set species" in said(kept)
    assert {"A1BG", "AXL"} & set(load(labelled(*rows), species="human").values.index)


def test_the_settings_overrule_the_choice_of_names(load):
    table = labelled("ensembl,symbol", "ENSG00000167601,old1", "ENSG00000177606,old2")
    assert list(load(table).values.index) == ["old1", "old2"]
    assert list(load(table, gene_column="ensembl").values.index) == ["AXL", "JUN"]
    kept = load(table, gene_column="ensembl", translate_ids=False)
    assert list(kept.values.index) == ["ENSG00000167601", "ENSG00000177606"]


def test_genes_without_a_symbol_are_never_summed_into_one(load):
    with_ids = labelled("id,symbol", "ENSG01,AXL", "ENSG02,NA", "ENSG03,NA", "ENSG04,")
    assert list(load(with_ids).values.index) == ["AXL", "ENSG02", "ENSG03", "ENSG04"]
    alone = load(labelled("symbol", "AXL", "NA", "NA"))
    assert list(alone.values.index) == ["AXL"]
    assert "no gene name: line 3, line 4" in said(alone)


def test_symbols_and_other_species_need_no_annotation(load, tmp_path):
    for path in tmp_path.glob("*.gz"):
        path.unlink()
    assert list(load(labelled("Gene ID,Gene Name", "ENSG01,AXL")).values.index) == ["AXL"]
    assert list(load(labelled("gene", "ENSDARG01")).values.index) == ["ENSDARG01"]


@pytest.mark.parametrize(
    "title",
    [
        "{}Aligned.sortedByCoord.out.bam",
        "star/{}_ReadsPerGene.out.tab",
        "C:\\runs\\{}.sorted.bam",
        "salmon/{}/quant.sf",
        "{}.hisat2.markdup.bam",
        "{}.genes.results",
        "X.data.bam.{}.sorted.bam",
        "bam.{}_Aligned.sortedByCoord.out.bam",
        "{}_S2_L001.bam",
        "count_{}",
    ],
)
def test_samples_are_found_under_the_names_that_tools_give_them(load, title):
    _, rows = COUNTS.split("\n", 1)
    assert_clean(load(",".join(["gene", *map(title.format, SAMPLES)]) + "\n" + rows))


def renamed(text, *names):
    for sample, name in zip(SAMPLES, names, strict=False):
        text = text.replace(sample, name)
    return text


@pytest.mark.parametrize(
    ("in_table", "in_sheet"),
    [("CD4+", "CD4-"), ("CD4+ naive", "CD4- naive"), ("P1_1", "P11"), ("P1-11.bam", "P1")],
)
def test_a_similar_name_is_not_the_same_sample(load, in_table, in_sheet):
    dataset = load(renamed(COUNTS, in_table), renamed(SHEET, in_sheet))
    assert dataset.left_out.to_dict() == {
        in_sheet: "not in the counts",
        in_table: "not in the sample sheet",
    }


@pytest.mark.parametrize(
    ("in_table", "in_sheet"),
    [
        ("{k}", "00{k}"),
        ("GSM10000{k}_{word}.txt", "GSM10000{k}"),
        ("S{k}_S{other}_L001.bam", "S{k}"),
        ("D{k}_CD4+_Aligned.out.bam", "D{k}_CD4+"),
    ],
)
def test_names_whose_surroundings_differ_among_the_samples(load, in_table, in_sheet):
    def names(form):
        return [form.format(k=k, other=7 - k, word="x" * k) for k in range(1, 7)]

    dataset = load(renamed(COUNTS, *names(in_table)), renamed(SHEET, *names(in_sheet)))
    assert dataset.values.loc["NA", names(in_sheet)].tolist() == [1, 2, 3, 4, 5, 6]


def test_a_whole_name_is_better_evidence_than_a_part(load):
    names = [f"{mouse}_liver" for mouse in "abcdef"]
    sheet = sheet_with(sample=list("fedcba"), library=names)
    assert load(renamed(COUNTS, *names), sheet).samples.cohort["a_liver"] == "source"


def test_a_sheet_may_have_a_row_for_each_run_and_geoquerys_titles(load):
    dataset = load(sheet=SHEET.replace("group", "group:ch1") + "s1,ill,second lane\n")
    assert_clean(dataset)
    assert "1 row(s) of the sheet repeat a sample" in said(dataset)


def test_two_columns_for_each_sample_are_ambiguous(load):
    table = "gene,s1_count,s1_tpm,s2_count,s2_tpm\nAXL,1,2,3,4\n"
    with pytest.raises(InputError, match=r"s1 is ambiguous.*s1_count, s1_tpm"):
        load(table)


def test_the_sample_column_may_stand_anywhere(load):
    dataset = load(sheet=sheet_with(sample=list("abcdef"), run=SAMPLES))
    assert_clean(dataset)
    assert "'run' names the samples" in said(dataset)


def test_the_first_column_stands_but_later_ones_that_disagree_are_refused(load):
    assert_clean(load(sheet=sheet_with(matched=SAMPLES[::-1])))
    sheet = sheet_with(sample=list("abcdef"), mate=SAMPLES[::-1], run=SAMPLES)
    with pytest.raises(InputError, match=r"'mate' and 'run'.*sample_column"):
        load(sheet=sheet)
    assert_clean(load(sheet=sheet, sample_column="run"))


def frames():
    table = pd.read_csv(io.StringIO(COUNTS), index_col=0, keep_default_na=False)
    return table, pd.read_csv(io.StringIO(SHEET), index_col=0)


def test_a_table_with_a_row_a_sample_is_turned_round(load):
    table, sheet = frames()
    assert_clean(load(table.T.to_csv()))
    assert_clean(load(table.T.join(sheet).to_csv()))
    assert_clean(load(table.T.to_csv(), sheet_with(knocked_out=["AXL", "HLA-DRA"] * 3)))


def test_one_table_may_hold_both_the_design_and_the_genes(load, annotation):
    table, sheet = frames()
    both = sheet.join(table.T).assign(replicate=[1, 2, 3] * 2)
    assert_clean(load("My study\n" + both.to_csv(), None))
    assert_clean(dataset_of(both, None, Design.checked({"cohorts": COHORTS}), annotation))
    unnamed = load(both.to_csv(index=False), None)
    assert unnamed.values.loc["NA"].to_dict() == {f"line {k}": 8 - k for k in range(2, 8)}
    assert "not genes: group, batch, replicate." in said(unnamed)


def test_a_platforms_table_names_the_probes(load, tmp_path):
    platform = tmp_path / "GPL1.txt"
    platform.write_text(
        "#ID = probe set\n!platform_table_begin\nID\tGene Title\tGene Symbol\tENTREZ_GENE_ID\n"
        "1\tAXL kinase\tAXL\t558\n2\tAXL kinase\tAXL\t558\n3\t\t\t\n!platform_table_end\n"
    )
    dataset = load(labelled("ID_REF", "1", "2", "3"), gene_table=str(platform))
    assert dataset.values.s1.to_dict() == {"AXL": 2}
    with pytest.raises(InputError, match="has none of the names"):
        load(labelled("ID_REF", "1007_s_at"), gene_table=str(platform))


def test_with_no_sheet_the_expected_genes_show_the_way_round(load):
    levels = load('"",AXL,Gene1\nA101D,0,NA\n451Lu,0,0.25\n', None, genes=["axl"], **LEVELS)
    assert levels.values.fillna(-1).to_dict() == {
        "451Lu": {"AXL": 0, "Gene1": 0.25},
        "A101D": {"AXL": 0, "Gene1": -1},
    }
    assert list(load(COUNTS, None, genes=["AXL"], cohorts=None).values) == SAMPLES


def assert_same(first, second):
    for part in ("values", "samples", "covariates"):
        pd.testing.assert_frame_equal(getattr(first, part), getattr(second, part))
    assert first.left_out.to_dict() == second.left_out.to_dict()
    for part in ("kind", "timing", "time_unit", "followed", "notes"):
        assert getattr(first, part) == getattr(second, part)


def test_frames_and_a_saved_dataset_equal_the_files(load, annotation, tmp_path):
    text = sheet_with(
        donor=[1, 1, 2, 2, 3, ""], day=[0, 0.5] * 3, batch=[1, 2, 2, 1, 1, 1], age=range(40, 46)
    )
    design = {"subject": "donor", "time": {"column": "day"}, "cohorts": COHORTS}
    design["covariates"] = {"batch": "factor", "age": "trend"}
    from_files = load(sheet=text, **design)
    table, sheet = frames()[0], pd.read_csv(io.StringIO(text), sep="\t", index_col=0)
    assert_same(dataset_of(table, sheet, Design.checked(design), annotation), from_files)
    save_dataset(tmp_path / "dataset.npz", from_files)
    assert_same(open_dataset(tmp_path / "dataset.npz"), from_files)


def test_a_sheet_by_sample(tmp_path):
    (tmp_path / "mutations.csv").write_text(",BRAF,line\n1,1,a-375\n2,NA,other\n")
    cells = by_sample(read_sheet(tmp_path / "mutations.csv"), ["A.375"])
    assert cells.to_dict() == {"BRAF": {"A.375": "1", "other": "NA"}}


LEVELS = {"values": "levels", "cohorts": None}
TPM = "gene,s1,s2,s3,s4,s5,s6\nA" + ",250000.5" * 6 + "\nB" + ",749999.5" * 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"counts": TPM}, "normalised values.*values: normalised"),
        ({"values": "log"}, "line 4, s1: 7000 is too large for a log scale"),
        ({"values": "levels"}, "line 2, s1: 10 is above 1"),
        ({"counts": COUNTS.replace(",9,", ",-9,")}, "line 4, s3: -9 is negative.*values: log"),
        ({"counts": COUNTS.replace(",9,", ",n/a,")}, "line 4, s3: 'n/a' is not a number"),
        ({"counts": COUNTS.replace(",9,", ",,")}, "line 4, s3: the cell is empty"),
        ({"counts": COUNTS.replace("2000", '"2,000"')}, "line 2, s2: the comma in 2,000"),
        (
            {"counts": COUNTS.replace("2000", "2.001").replace("7000", "7.001")},
            "points mark thousands",
        ),
        ({"counts": COUNTS.replace("s6", "s5")}, "column of s5 is ambiguous"),
        ({"counts": COUNTS.replace(",s", ",run")}, "no column is named after a sample"),
        ({"counts": labelled("s0", "558", "3725")}, "no column names the genes"),
        ({"counts": ""}, "is empty"),
        ({"sheet": SHEET + "s1,well,a\n"}, "s1 is on lines 7, 8"),
        ({"sheet": SHEET + ",well,a\n"}, "line 8: the sample has no name"),
        ({"sheet": None}, "name group, so give a sample sheet"),
        ({"cohorts": COHORTS | {"column": "grp"}}, r"no column 'grp'.*group \(2 values\)"),
        ({"cohorts": COHORTS | {"source": "sick"}}, r"'sick'.*well \(3\), ill \(3\)"),
        ({"cohorts": COHORTS | {"source": ["ill", "Well"]}}, "'well' is given twice"),
        ({"keep": {"group": "ill"}}, "No sample of the reference cohort is left"),
    ],
)
def test_bad_input_is_named_with_its_place(load, arguments, message):
    with pytest.raises(InputError, match=message):
        load(**arguments)


def test_declared_values_pass_as_they_are(load):
    assert load(TPM, values="normalised").values.loc["A", "s1"] == 250000.5
    assert "set values: log" in said(load(labelled("gene", "AXL"), values="normalised"))


def test_results_hold_no_formula_and_read_back_as_they_were(tmp_path):
    names = ["=1+1", "+A", "-A", "@A", " =A", "'=A", "NA", "007", 'a"b']
    table = pd.DataFrame({"gene": names, "=sample": range(-4, 5)})
    write_table(tmp_path / "table.tsv", table)
    cells = [line.split("\t") for line in (tmp_path / "table.tsv").read_text().splitlines()]
    assert not any(text.lstrip()[0] in "=+-@" for text in [cells[0][1], *(row[0] for row in cells)])
    assert read_table(tmp_path / "table.tsv").equals(table)
