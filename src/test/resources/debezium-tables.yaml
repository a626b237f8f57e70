# Further tables for DebeziumTest, beside those of topology/fraud.yaml.
notes:
  topic: bank.public.notes
  # Not the primary key, and it changes.
  key: title
  columns: {tags: {split: ","}, owners: {split: ","}, readers: {split: ","}, devices: {split: ","}}
  node:
    type: note
    features:
      - {number: views}
      - {words: body, width: 64}
      - {words: data, width: 64}
      - {category: tags, width: 1000}
      - {vector: embedding, width: 600}
      - {vector: weights, width: 600}
  edges:
    - {relation: mentions, dst: owners}
    - {relation: mentions, dst: readers}
    - {relation: seen_on, dst: devices}
seats:
  topic: bank.public.seats
  edges: [{relation: sits_at, src: account_id, dst: merchant_id}]
days:
  topic: bank.public.days
  key: [id, day]
  node: {type: day, features: [{date: day}, {date: at}, {date: zoned}]}
