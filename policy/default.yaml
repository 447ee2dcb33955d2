# Settleline's rules and limits, at their defaults. A policy file needs only the lines that differ.
version: 1

# us-creditor, us-agency, business-invoices or india. A profile changes some of the defaults below.
profile: us-creditor

# Where the business is: US or IN. An account in another region's currency follows that region.
region: US

identity:
  tries: 3             # failed verifications before a lock-out
  lockout: 24h
  guesses: 5           # unknown account IDs from one number in a day
  text_lapse: 30m      # an idle text thread must verify again after this
  thread_life: 168h    # and starts afresh after this
  text_names: plain    # exact, plain or sound-alike
  voice_names: sound-alike

regions:
  US:
    currency: USD
    time_zone: America/New_York  # for borrowers whose own zone is unknown
    day_first: false
    factors: [postal_code, dob, last4]  # asked for in this order; any one verifies
    postal_name: ZIP code
    postal_digits: 5
    last4_name: Social Security number
    helpline: "988"
  IN:
    currency: INR
    time_zone: Asia/Kolkata
    day_first: true
    factors: [dob, last4, postal_code]
    postal_name: pincode
    postal_digits: 6
    last4_name: Aadhaar number
    helpline: "14416"

offers:
  open_with: balance        # or instalment
  partial_payments: true
  pay_zero_balance: false   # true lets a borrower who owes nothing pay in advance, up to max_payment
  min_payment: 0.50         # the payment processor's minimum
  max_payment: 999999.99
  floor_percent: 5          # of the balance; anything less goes to a person
  due_now_percent: 10       # a plan's first payment
  cycle_days: 30            # the longest gap between instalments
  max_instalments: 12       # today's included; under 2 turns plans off
  promise_days: 30          # how far ahead a payment may be promised; 0 turns promises off
  grace_days: 3             # before a missed date counts as broken
  max_discount_percent: 0   # above 0 allows settlements

# Offers for single accounts, over those above: {ACC1001: {max_discount_percent: 15}}
accounts: {}

links:
  per_day: 3
  life: 168h

contact:
  countries: [US, PR, VI, GU, AS, MP]  # the US and its territories; calls and texts go nowhere else
  # Your own limits for one person, over all their accounts. The legal ones apply as well, and are not settings.
  call_gap: 15m        # between two calls
  per_day: 3           # calls, texts and email together
  per_week: 10
  agency_texts: false  # true only if your carrier has approved a route for an agency's texts
  microfinance: false  # true narrows India's hours to 09:00 to 18:00

planning:
  # The chance that one contact brings a payment on a bill under 30 days overdue, until your own results say otherwise.
  # These are starting guesses, not measurements.
  prior: {voice: 0.06, sms: 0.03, email: 0.01}
  # How long automatic outreach leaves a person alone after each outcome.
  retry: {busy: 2h, no_answer: 27h, failed: 24h, answered: 48h, voicemail: 72h, conversation: 72h, sent: 72h}

# What one contact costs, and what automatic outreach may spend in a day: daily_budget, plus recovered_percent
# of the day before's payments. A currency that is not listed takes the figures of USD.
costs:
  USD: {call: 1.20, text: 0.08, email: 0.001, daily_budget: 100, recovered_percent: 0}
  INR: {call: 100, text: 7, email: 0.10, daily_budget: 8000, recovered_percent: 0}

staff:
  transfer_number: ""  # with none, whoever asks for a person gets a callback
  contact_name: ""     # the person a voicemail asks for; an agency with none leaves no voicemail
  time_zone: America/New_York
  days: [Mon, Tue, Wed, Thu, Fri]
  opens: "09:00"
  closes: "17:00"

# Your own answers. A question matches when a borrower says all the words of one of its "ask" phrases.
#  - ask: [cut off, disconnected]
#    answer: We never cut anyone off without 30 days' written notice.
#    public: false  # true answers it before verification too
questions: []

# Further hosts that the server may reach, beyond its providers'.
egress: []
