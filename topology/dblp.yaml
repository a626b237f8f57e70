# The DBLP graph of the Heterogeneous Graph Benchmark (Lv et al., KDD 2021): predict an author's research area.
#   ./dewpoint run topology/dblp.yaml &
#   ./dewpoint send topology/dblp.yaml DBLP.zip
name: dblp
nodes:
  author: {features: 334}
  paper: {features: 4231}
  term: {features: 50}
  venue: {implicit: true}
relations:
  author_paper: {from: author, to: paper}
  paper_term: {from: paper, to: term}
  paper_venue: {from: paper, to: venue}
target:
  type: author
  classes: [Database, Data Mining, AI, Information Retrieval]
