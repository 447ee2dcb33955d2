# Your rules and limits. Each line below shows a default: remove its # to change it.
# docs/policy.md describes these and the rest.
version: 1

# us-creditor, us-agency, business-invoices or india
profile: us-creditor

offers:
  # partial_payments: true
  # floor_percent: 5          # of the balance; anything less goes to a person
  # due_now_percent: 10       # a plan's first payment
  # max_instalments: 12       # under 2 turns plans off
  # promise_days: 30          # how far ahead a payment may be promised
  max_discount_percent: 0     # above 0 allows settlements

staff:
  transfer_number: ""         # with none, whoever asks for a person gets a callback
  # time_zone: America/New_York
  # days: [Mon, Tue, Wed, Thu, Fri]
  # opens: "09:00"
  # closes: "17:00"

# What one contact costs, and what automatic outreach may spend in a day.
# costs: {USD: {call: 1.20, text: 0.08, email: 0.001, daily_budget: 100}}

# Your own answers to what borrowers ask.
# questions: [{ask: [cut off, disconnected], answer: We never cut anyone off without written notice.}]

# Hosts that the server may reach, besides the providers in .env.
# egress: [.example.com]
