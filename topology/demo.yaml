# The graph of "dewpoint demo", for the commands that read it while it runs.
name: demo
nodes:
  paper: {features: 32}
  author: {features: 32}
  topic: {implicit: true}
relations:
  writes: {from: author, to: paper}
  cites: {from: paper, to: paper}
  about: {from: paper, to: topic}
target:
  type: paper
  classes: [algebra, biology, chemistry, databases, economics, forestry, geology, history]
