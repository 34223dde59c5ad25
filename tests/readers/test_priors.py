"""Priors in the layouts that databases and inference tools write."""

import pandas as pd
import pytest

from pbnflow.data.gene_ids import Annotation
from pbnflow.data.kgml import read_kgml
from pbnflow.data.priors import load_prior
from pbnflow.errors import InputError
from tests.readers.small import CASES, said

FILES = CASES / "files"
GENES = ["AXL", "JUN", "MDM2", "MYC", "NA", "RELA", "ROR2", "STAT1", "TAGLN", "TF", "TP53", "WNT5A"]
ARROWS = {(1, True): "->", (-1, True): "-|", (0, True): "-?", (0, False): "--"}


def drawn(prior):
    edges = prior.edges.itertuples()
    return " ".join(f"{e.regulator}{ARROWS[e.sign, e.directed]}{e.gene}" for e in edges)


@pytest.fixture
def read(tmp_path, annotation):
    def prior(text, measured=GENES, name="prior.txt", **options):
        (tmp_path / name).write_text(text)
        return load_prior([tmp_path / name], measured, annotation, **options)

    return prior


SIGNED = "JUN->AXL RELA-|TAGLN"
UNSIGNED = "JUN-?AXL RELA-?TAGLN"
OMNIPATH = """source,target,source_genesymbol,target_genesymbol,is_stimulation,is_inhibition,\
consensus_stimulation,consensus_inhibition
P05412,P30530,JUN,AXL,1,1,1,0
COMPLEX:P01106_Q04206,Q01995,MYC_RELA,TAGLN,0,1,0,1
"""
PYSCENIC = """,,Enrichment,Enrichment,Enrichment
,,AUC,Context,TargetGenes
TF,MotifID,,,
JUN,m1,0.1,"frozenset({'activating', 'top50'})","[('AXL', 5.2), ('MYC', 6e-05)]"
RELA,m2,0.1,"frozenset({'repressing'})","[('TAGLN', 1.0)]"
"""
REACTOME = """Gene1,Gene2,Annotation,Direction,Score
AXL,JUN,activated by,<-,1.0
MYC,TP53,complex,-,1.0
RELA,TAGLN,inhibit,-|,1.0
"""
SIGNOR = """ENTITYA,TYPEA,ENTITYB,TYPEB,EFFECT
JUN,protein,AXL,protein,up-regulates quantity by repression
MYC,protein,TP53,protein,form complex
"""
BIOGRID = """#BioGRID Interaction ID,Official Symbol Interactor A,Official Symbol Interactor B,\
Experimental System
103,JUN,AXL,Negative Genetic
"""
PATHWAY_COMMONS = """PARTICIPANT_A,INTERACTION_TYPE,PARTICIPANT_B
JUN,controls-expression-of,AXL
MYC,in-complex-with,TP53
"""


@pytest.mark.parametrize(
    ("name", "edges"),
    [
        ("prior_trrust.tsv", "JUN->AXL MYC-?WNT5A RELA-|TAGLN"),
        ("prior_trrust_2.tsv", "JUN->AXL JUN-?WNT5A TP53-|ROR2"),
        ("prior_genie3.tsv", UNSIGNED),
        ("prior_genie3.csv", "AXL-?JUN JUN-?ROR2"),
        ("prior_weighted_pairs.tsv", UNSIGNED),
        ("prior_other_header.csv", "JUN--AXL RELA--TAGLN"),
        ("prior_row_names.tsv", SIGNED),
        ("prior_source_column.csv", SIGNED),
        ("prior_sign_then_weight.csv", "JUN-|AXL RELA-|TAGLN"),
        ("prior_weights.csv", "JUN->AXL MYC->WNT5A RELA-|TAGLN"),
        ("prior_weights_2.csv", "AXL->JUN JUN-|ROR2 ROR2->TP53"),
        ("prior_no_header_weights.csv", "AXL->JUN JUN-|ROR2 ROR2->TP53"),
        ("prior_omnipath.tsv", SIGNED),
        ("prior_signor.tsv", SIGNED),
        ("prior_late_wide.sif", "JUN-?AXL MYC-?RELA MYC-?TAGLN"),
        ("prior_long.sif", "AXL--JUN JUN--ROR2 JUN--TP53 JUN--WNT5A"),
    ],
)
def test_the_cases(name, edges, annotation):
    prior = load_prior([FILES / name], GENES, annotation)
    assert drawn(prior) == edges
    assert ("not in the counts" in said(prior)) == (name == "prior_omnipath.tsv")


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("jun\t1\taxl\nrela\t-1\tTAGLN\n", SIGNED),
        ("JUN activates AXL\nRELA inactivates TAGLN missing\n", SIGNED),
        ("JUN regulates AXL\nRELA regulates TAGLN\nMYC\n", UNSIGNED),
        ("JUN -> AXL 0.9\nRELA -| TAGLN 0.2\n", SIGNED),
        ('My prior\n"Target";"Source";"Weight"\nAXL;JUN;0,5\nTAGLN;RELA;-1\n', SIGNED),
        ("JUN,AXL,+\nRELA,TAGLN,-\n", SIGNED),
        ("from,to,sign\nJUN,AXL,1.00E+00\nRELA,TAGLN,\u22120.5\n", SIGNED),
        ("JUN,AXL\nRELA,TAGLN\n", UNSIGNED),
        (",TF,target,importance\n0,JUN,AXL,1\n1,RELA,TAGLN,12.5\n", UNSIGNED),
        ("tf,confidence,target,mor\nJUN,A,AXL,1\nRELA,B,TAGLN,-1\n", SIGNED),
        ("gene,regulator,pvalue\nAXL,JUN,1\nTAGLN,RELA,1\n", UNSIGNED),
        ("who,whom,how\nJUN,AXL,Activation\nRELA,TAGLN,Repression\n", SIGNED),
        ("a,b,p\nJUN,AXL,0.1\nRELA,TAGLN,0.2\n", UNSIGNED),
        ("#node1\tnode2\tcombined_score\nJUN\tAXL\t0.9\nAXL\tJUN\t0.9\n", "AXL--JUN"),
        ("gene1,gene2,correlation\nJUN,AXL,0.9\nRELA,TAGLN,-0.9\n", "JUN--AXL RELA--TAGLN"),
        ("source,target,is_directed\nJUN,AXL,False\nAXL,MYC,True\n", "AXL-?MYC JUN--AXL"),
        ("JUN pp AXL\nAXL activates JUN\n", "AXL->JUN"),
        (
            "JUN,AXL,Activation\nJUN,AXL,Repression\nNA,TF,Unknown\nNA,TF,Activation\n",
            "JUN-?AXL NA->TF",
        ),
        ("3725\t1\t558\n7157\t-1\t558\n", "JUN->AXL TP53-|AXL"),
        ("source,target,weight\n3725,558,1\n7157,558,-2\n", "JUN->AXL TP53-|AXL"),
        ("ENSG00000177606.3,AXL\n", "JUN-?AXL"),
        ("JUN\t3725\tAXL\t558\nRELA\t5970\tTAGLN\t6876\n", UNSIGNED),
        ("JUN\tAXL\t1\nRELA\tTAGLN\t1\nMYC\tAXL\t0\n", UNSIGNED),
        ("Source Target Type\nJUN AXL 1\nRELA TAGLN 2\n", UNSIGNED),
        ("Name.Target,Name.TF\nAXL,JUN\nTAGLN,RELA\n", UNSIGNED),
        ("Regulon,target,importance\nJUN(+),AXL,0.1\nRELA(+),TAGLN,0.3\n", UNSIGNED),
        ("AXL\tactivated by\tJUN\nTAGLN\tis inhibited by\tRELA\n", SIGNED),
        ("source,target,effect\nJUN,AXL,increases\nRELA,TAGLN,down\n", SIGNED),
        ("JUN\t1\tand1\nRELA\t-1\tand1\nand1\t1\tAXL\n", "JUN->AXL RELA-|AXL"),
        ("tf\ttargets\nJUN\tAXL, MYC\nRELA_pS536\tTAGLN\n", "JUN-?AXL JUN-?MYC"),
        ("fromNode\ttoNode\tweight\tdirection\nJUN\tAXL\t0.3\tundirected\n", "JUN--AXL"),
        (OMNIPATH, "JUN->AXL MYC-|TAGLN RELA-|TAGLN"),
        (PYSCENIC, "JUN->AXL JUN->MYC RELA-|TAGLN"),
        (REACTOME, "JUN->AXL MYC--TP53 RELA-|TAGLN"),
        (SIGNOR, "JUN->AXL MYC--TP53"),
        (BIOGRID, "JUN--AXL"),
        (PATHWAY_COMMONS, "JUN-?AXL MYC--TP53"),
    ],
)
def test_layouts_of_edges(read, text, edges):
    assert drawn(read(text)) == edges


@pytest.mark.parametrize(
    "text",
    [
        "gene\nAXL\n\nJUN\r\nTP53",
        "# chosen in May\naxl\njun\ntp53\n",
        "AXL, JUN, TP53",
        "558\n3725\n7157\n",
        '"","x"\n"1",558\n"2",3725\n"3",7157\n',
        "AXL\ta kinase\nJUN\ta factor\nTP53\tthe guardian\n",
        ",logFC,padj\nAXL,-2,0.1\nJUN,1,0.1\nTP53,1,1\n",
        "ensembl,symbol\nENSG00000167601,AXL\nENSG00000177606,JUN\nENSG00000141510,TP53\n",
        "human,mouse\nAXL,Axl\nJUN,Jun\nTP53,Trp53\n",
    ],
)
def test_lists_give_genes_and_no_edges(read, text):
    prior = read(text, [*GENES, "A1BG", "A2M"])
    assert (prior.genes, drawn(prior)) == (("AXL", "JUN", "TP53"), "")


def test_gene_sets_give_genes_and_no_edges(annotation):
    def genes(name, *sets):
        prior = load_prior([FILES / name], GENES, annotation, sets)
        assert drawn(prior) == ""
        assert "counts: HALLMARK" not in said(prior)
        return " ".join(prior.genes)

    assert genes("prior_one_line.txt") == "AXL JUN ROR2 TP53"
    assert genes("prior_set_named_for_gene.gmt") == "AXL MYC RELA TAGLN"
    assert genes("enrichr.gmt") == "MDM2 STAT1"
    assert genes("sets.gmt") == "JUN MDM2 STAT1 TP53"
    assert genes("sets.gmt", "hallmark_p53_pathway") == "JUN MDM2 TP53"
    with pytest.raises(InputError, match="Did you mean 'HALLMARK_P53_PATHWAY'"):
        genes("sets.gmt", "HALLMARK_P53")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P31749\nP04049\n", "same kind of name"),
        ("AXL,JUN,MYC\nRELA,TP53,ROR2\n", "unclear what regulates what"),
        ("# nothing yet\n", "names no genes"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "measured", "edges"),
    [
        ("3725,558\n999,558\n", "AXL JUN 999", "999-?AXL JUN-?AXL"),
        ("JUN,AXL,1\n", "1 558 3725", "3725->558"),
        ("3725,558\n", "1 558 3725", "3725-?558"),
        ("ENSG00000177606,ENSG00000167601\n", "558 3725", "3725-?558"),
        ("ENSG01,ENSG02.1\n", "ENSG01.5 ENSG02.7", "ENSG01.5-?ENSG02.7"),
        ("HLA-DRA,AXL\n", "HLA.DRA AXL", "HLA.DRA-?AXL"),
    ],
)
def test_a_table_that_kept_its_own_names(read, text, measured, edges):
    assert drawn(read(text, measured.split())) == edges


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("TF,TG\nJUN,AXL\n", "JUN-?AXL"),
        ("AXL 1 JUN\nJUN 1 TF TG\n", "AXL->JUN JUN->TF JUN->TG"),
        ("Gene1,Gene2\nJUN,AXL\n", "Gene1-?Gene2 JUN-?AXL"),
    ],
)
def test_genes_that_look_like_titles(read, text, edges):
    assert drawn(read(text, ["AXL", "Gene1", "Gene2", "JUN", "TF", "TG"])) == edges


def test_a_tables_row_numbers_are_not_looked_up_for_the_prior(read):
    with pytest.raises(InputError, match="same kind of name"):
        read("A1BG,A2M\n", ["1", "2", "3"])


def test_a_frame_reads_as_its_file_does(annotation):
    frame = pd.read_csv(FILES / "prior_source_column.csv")
    assert drawn(load_prior([frame], GENES, annotation)) == SIGNED
    edges = load_prior([FILES / "prior_long.sif"], GENES, annotation).edges
    assert load_prior([edges], GENES, annotation).edges.equals(edges)


def test_a_prior_of_another_species_is_said_to_be(read):
    prior = read("JUN,AXL\nTP53,AXL\n", ["Axl", "Jun", "Trp53"])
    assert drawn(prior) == "Jun-?Axl"
    assert "ignoring letter case, as AXL to Axl" in said(prior)


@pytest.mark.parametrize(
    ("name", "measured", "edges"),
    [
        ("kgml_compound.xml", "AKT1 PIK3CA PTEN", "PIK3CA->AKT1 PTEN-|AKT1"),
        ("kgml_mouse.xml", "Akt1 Akt2 Gsk3b", "Akt1-|Gsk3b Akt2-|Gsk3b"),
        ("kgml_mouse.xml", "11651 11652 56637", "11651-|56637 11652-|56637"),
    ],
)
def test_kegg_compounds_and_mouse_genes(name, measured, edges, annotation):
    assert drawn(load_prior([FILES / name], measured.split(), annotation)) == edges


KGML = """<pathway org="hsa">
<entry id="1" name="hsa:207 hsa:208" type="gene"/><entry id="2" name="hsa:558" type="gene"/>
<entry id="3" name="hsa:3725" type="gene"/><entry id="4" name="cpd:C1" type="compound"/>
<entry id="5" name="undefined" type="group"><component id="2"/><component id="3"/></entry>
<entry id="6" name="cpd:C2" type="compound"/>
<relation entry1="1" entry2="5" type="PPrel"><subtype name="inhibition"/></relation>
<relation entry1="3" entry2="4" type="PCrel"><subtype name="inhibition"/></relation>
<relation entry1="4" entry2="6" type="PCrel"><subtype name="activation"/></relation>
<relation entry1="6" entry2="4" type="PCrel"><subtype name="activation"/></relation>
<relation entry1="6" entry2="2" type="PCrel"><subtype name="inhibition"/></relation>
</pathway>"""


def test_kegg_groups_and_chains_of_compounds(read):
    prior = read(KGML, ["AKT1", "AKT2", "AXL", "JUN"], "small.xml")
    assert drawn(prior) == "AKT1-|AXL AKT1-|JUN AKT2-|AXL AKT2-|JUN JUN->AXL"


@pytest.mark.parametrize(
    ("name", "edge"),
    [
        ("LiverPKNDREAM.sif", "AKT-|PAK"),
        ("collectri.csv", "MYC->TERT"),
        ("omnipath_carnival.tsv", "CALM3-|TRPC1"),
        ("trrust.tsv", "AATF-|BAX"),
    ],
)
def test_published_priors(shared, annotation, name, edge):
    measured = edge.replace("->", "-|").split("-|")
    assert edge in drawn(load_prior([shared / "priors" / name], measured, annotation)).split()


@pytest.mark.parametrize(
    ("name", "size", "edge"), [("hsa05235", 90, "PIK3CA->AKT1"), ("mmu04151", 355, "Pten-|Akt2")]
)
def test_published_pathways(mirror, tmp_path, name, size, edge):
    path, annotation = mirror / f"{name}.xml", Annotation(tmp_path)
    genes = read_kgml(path, annotation).genes
    assert len(genes) == size
    assert edge in drawn(load_prior([path], genes, annotation)).split()
