# conda env create -f envs/environment.yaml && conda activate pbnflow && pip install --no-deps .
name: pbnflow
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - altair==6.4.0
      - anndata==0.12.19
      - charset-normalizer==3.5.3
      - clingo==5.8.3
      - filelock==4.7.0
      - formulaic==1.2.2
      - gymnasium==1.4.0
      - immutabledict==4.3.1
      - jinja2==3.1.6
      - lazy-loader==0.6
      - networkx==3.6.1
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==2.3.3
      - pydantic==2.14.4
      - pydeseq2==0.5.4
      - python-calamine==0.12.0
      - python-libsbml==5.22.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - scipy==1.17.1
      - shap==0.51.0
      - snakemake[reports]==9.27.2
      - stable-baselines3==2.9.2
      - tenacity==9.2.1
      - torch==2.13.0
      - tqdm==4.70.2
      - typer==0.35.0
      - vl-convert-python==1.9.0.post1
