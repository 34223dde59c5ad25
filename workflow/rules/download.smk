rule download:
    """Fetch a public file, unless the mirror or the downloads folder has it."""
    output:
        file="results/downloads/{file}",
    log:
        "results/logs/download/{file}.log",
    priority: 50
    localrule: True
    conda:
        "../../envs/environment.yaml"
    resources:
        mem_mb=500,
        runtime=20,
        downloads=1,
    params:
        step=plan.step("download"),
        content=plan.download_hash,
        downloads=plan.downloads,
    script:
        "../scripts/step.py"
