# The YelpNYC reviews of the last 180 days, as clients/python/examples/yelp.py sends them.
name: yelp
nodes:
  review: {features: 7, ttl: 180d}
  user: {features: 1, ttl: 180d}
  place: {features: 2, ttl: 180d}
relations:
  wrote: {from: user, to: review}
  of: {from: review, to: place}
target: {type: review, classes: [fine, spam]}
publish: {interval: 0}
