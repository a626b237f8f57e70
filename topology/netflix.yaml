# Shivam Bansal's Netflix catalogue, netflix_titles.csv, as a graph of titles, people and genres.
# The label is a title's first country, where that is one of the five commonest.
name: netflix
nodes:
  title: {}
  person: {implicit: true}
  genre: {implicit: true}
relations:
  directs: {from: person, to: title}
  acts_in: {from: person, to: title}
  listed_in: {from: title, to: genre}
target:
  type: title
  classes: [United States, India, United Kingdom, Canada, Japan]
condense: {ratio: 0.096}
tables:
  titles:
    file: netflix_titles*.csv
    key: show_id
    time: date_added
    columns:
      director: {split: ","}
      cast: {split: ","}
      country: {split: ","}
      listed_in: {split: ","}
    node:
      type: title
      features:
        - {number: release_year, minus: 2015, over: 10}
        - {category: type, width: 8}
        - {category: rating, width: 64}
        - {words: description, width: 512}
    edges:
      - {relation: directs, src: director}
      - {relation: acts_in, src: cast}
      - {relation: listed_in, dst: listed_in}
    label:
      column: country
      split: {train: 0.6, val: 0.2, test: 0.2}
