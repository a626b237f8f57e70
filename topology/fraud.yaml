# Accounts, their devices, and their payments of the last 90 days, fed by Debezium from the tables of fraud.sql.
name: fraud
nodes:
  account: {}
  merchant: {}
  device: {implicit: true}
relations:
  uses: {from: account, to: device}
  referred: {from: account, to: account}
  pays: {from: account, to: merchant, ttl: 90d}
target:
  type: account
  classes: [honest, fraud]
tables:
  accounts:
    topic: bank.public.accounts
    key: id
    columns:
      # Needed only where records come without their schema.
      balance: {scale: 2}
    node:
      type: account
      features:
        - {number: balance, over: 1000}
        - {date: opened, minus: 20000, over: 365}
        - {category: country, width: 64}
    edges:
      - {relation: referred, src: referrer_id}
    label:
      column: is_fraud
      values: {"true": fraud, t: fraud, "false": honest, f: honest}
      split: {train: 0.8, val: 0.1, test: 0.1}
  merchants:
    topic: bank.public.merchants
    key: id
    node:
      type: merchant
      features:
        - {category: sector, width: 32}
        - {words: name, width: 128}
  logins:
    topic: bank.public.logins
    edges:
      - {relation: uses, src: account_id, dst: device}
  payments:
    topic: bank.public.payments
    # Each payment is an edge of its own, so repeated ones count.
    key: id
    time: paid_at
    edges:
      - {relation: pays, src: account_id, dst: merchant_id}
