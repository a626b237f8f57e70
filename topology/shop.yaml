# A shop that predicts which customers will leave. shop.jsonl has a few events to try it with.
name: shop
nodes:
  customer: {features: 3}
  product: {features: 1000}     # words of its description, sent sparse
  brand: {implicit: true}       # exists for as long as a product names it
relations:
  buys: {from: customer, to: product}     # each order has an id, so repeats count
  made_by: {from: product, to: brand}
target: {type: customer, classes: [stays, leaves]}
condense: {ratio: 0.05, max_nodes: 20000}
publish: {interval: 1s, members: true}
