# Everything that a borrower hears or reads. A wording file needs only the lines that differ.
# A line is one string, or has a "voice" and a "text" form. It may use {business}, {number} and
# the placeholders that it has here. Texts must never ask for CANCEL, END or QUIT, which Twilio
# takes as opt-outs.
version: 1
lines:
  # Openings
  greeting:
    voice: Thank you for calling {business}. I'm an automated assistant, and this call is transcribed.
    text: This is the automated assistant for {business}.
  introduction: Hello, this is {business}. I'm an automated assistant, and this call is transcribed.
  disclosure_again: So that you know, I'm an automated assistant for {business}, and this call is transcribed.
  miranda: This is from a debt collector. It is an attempt to collect a debt, and any information obtained will be used for that purpose.
  voicemail: Hello, this is {business}. Please call us back on {number}. Thank you.
  voicemail_named: Hello, this is {business}. Please call {contact} on {number}. Thank you.
  ask_for: May I speak with {name}?
  ask_for_again: Is {name} available?
  wait_for_them: Thank you, I'll wait.
  try_later: Thank you. Please ask them to call {business} on {number}. Goodbye.
  right_person: Thank you. I need to be sure that I have the right person.

  # Finding the account
  ask_account: What is your account ID? It's on your bill.
  ask_phone_on_file: No problem. What is the phone number that we have on file for you, with its area code?
  account_not_found: I couldn't find that account. You can also give the phone number that we have on file.
  too_many_guesses: I'm sorry, I can't look up any more accounts for you today.

  # Verification
  ask_name: To protect your privacy, what is your full name?
  ask_name_again: What is your full name, as it appears on your bill?
  ask_company: To protect your privacy, what is your company's name?
  thanks: Thank you.
  need_full_name: I need both your first and last name.
  ask_factor: What is {factor}?
  other_factors: Or you can give {factors}.
  ask_second_key: Thank you. Now key in {factors}, then press pound. Or say your full name.
  factor_dob: your date of birth
  factor_postal_code: your {name}
  factor_last4: the last four digits of your {name}
  factor_invoice_number: the number of one of your invoices
  ask_last4: What are the last four digits of your {name}?
  or: "{first}, or {second}"
  impossible_date: That doesn't seem to be a real date.
  ask_rest_of_date: And the rest of your date of birth? I need the day, the month and the year.
  cannot_share: I can't give out the details that we have on file.
  unusable_answer: I can't check that one for this account.
  not_verified: Those details don't match our records. You have {tries} tries left.
  not_verified_last: Those details don't match our records. You have 1 try left.
  locked_out: I couldn't verify your identity, so to protect the account I can't try again for now.
  cannot_verify: I'm not able to verify this account myself.
  verified: Thank you, you're verified.
  verify_again: It's been a while, so I need to check who you are again.
  verify_first: I can go into that once I've confirmed who you are.

  # The account
  account_list: "You have {count} accounts with a balance."
  account_choice: "Number {position}: {label}, {balance}."
  account_label: account {id}
  ask_which: Which one would you like to start with?
  only_account: That is your only account with a balance.
  balance: Your balance is {balance}.
  due_on: It is due on {date}.
  was_due_on: It was due on {date}.
  no_due_date: I don't have a due date for this account.
  what_for: "This bill is for: {description}."
  no_description: I don't have the details of this bill, but a member of our team does.
  nothing_owed: Your balance is {balance}, so there is nothing to pay.
  next_payment: Your next agreed payment is {amount}, on {date}.
  todays_instalment: Today's instalment on your account is {amount}.
  least_payment: Today's instalment on a plan would be {amount}.
  on_hold: This account is with our team, so I'm not asking for payment.
  payment_barred: This account is with our team, and I can't take a payment on it.

  # Agreeing an amount
  ask_amount: Would you like to pay that in full today, or another amount?
  ask_instalment: Would you like to pay that today, or another amount?
  ask_full: Would you like to pay the full balance today?
  ask_other_amount: What would you like to pay, today or on a later date?
  ask_if_paying: If you would like to pay anyway, tell me the amount.
  ask_advance: If you would like to pay in advance, tell me the amount.
  ask_day: On what day could you pay?
  past_date: That day has already passed.
  plan_available: I can also set up a payment plan.
  ask_which_amount: Did you mean {first} or {second}?
  wrong_currency: This account is paid in {currency}.
  refused_not_positive: That isn't an amount I can take.
  refused_nothing_owed: There is nothing to pay on this account.
  refused_over_balance: That is more than your balance of {limit}.
  refused_over_maximum: The most that I can take in one payment is {limit}.
  refused_under_minimum: The smallest payment that I can take is {limit}.
  refused_under_floor: That is less than I'm able to arrange. You can give me a larger amount.
  refused_full_only: I can only take the full balance of {limit}.
  refused_no_plan: I can't set up a new payment plan on this account.
  refused_plan_too_long: I can't spread it out that far.
  refused_no_settlement: I can't offer a discount on this account.
  refused_over_discount: The least that I can settle for is {limit}.
  refused_no_promise: I can't arrange a later date on this account.
  refused_too_late: The latest date that I can arrange is {date}.
  nothing_less: I understand. That is as far as I can go myself.
  too_many_links: I've sent all the links that I can for today. The latest one still works if it hasn't been paid.

  # Read-backs
  all_right: All right, let me read that back.
  read_payment: That's a payment of {amount}, with a secure link sent to {destination}.
  read_part_payment: That's a payment of {amount}, which is not a settlement, so {rest} would still be owed. The link goes to {destination}.
  read_settlement: One payment of {amount} settles your balance of {balance}. The rest is forgiven once that is paid. The link goes to {destination}.
  read_plan: The plan is {amount} today, then {count} more of {each}, one every {days} days. The link for today's payment goes to {destination}.
  read_plan_uneven: The plan is {amount} today, then {count} more, one every {days} days. Each is {each}, except the last, which is {last}. The link for today's payment goes to {destination}.
  read_plan_of_two: The plan is {amount} today, then {last} in {days} days. The link for today's payment goes to {destination}.
  read_promise: You'll pay {amount} on {date}.
  read_promise_on_top: After today's {today}, you'll pay {amount} on {date}.
  this_number: this number, ending in {digits}
  your_email: your email address at {domain}
  ask_confirm:
    voice: Is that right?
    text: Is that right? (Y/N)
  hear_it_out: Before I go ahead, please hear this to the end.
  not_yet_agreed: There's no hurry. I won't set anything up until I have a plain yes.
  withdrawn: All right, I haven't set that up.
  ask_destination: Which mobile number should I text the link to? Please include the area code.
  cannot_text: I can't send a text to that number.
  no_email: I don't have an email address that I can use for you.
  texts_stopped: That number has opted out of our texts. To get them again, text START to {number}.
  link_sent:
    voice: Thank you. Your link is on its way. You can stay on the line while you pay, and I'll confirm it.
    text: Thank you. Your link for {amount} comes in a separate message.
  link_failed: I'm sorry, your link could not be delivered. I've told our team.
  promise_made: Thank you, that's arranged.
  payment_seen: Your payment of {amount} has arrived. Thank you.
  payment_not_seen: I don't see that payment yet. It can take a minute to arrive.
  link_life: A link works for {time}, or until a newer one replaces it.
  link_stands: All right. The link that I sent still works.
  ask_more: Is there anything else I can help with?
  ask_more_accounts: Would you like to go on to your other account?
  ask_what_else: What can I help with?

  # Cards
  card_declined:
    voice: Please don't give me card details. I never take them by phone, and I haven't kept them. I'll send you a secure link instead.
    text: Please don't text card details. I haven't kept them. I'll send you a secure link instead.
  card_by_link: You can pay by card on a secure page. I'll send you the link.

  # Side questions
  robot: I'm an automated assistant, not a person. You can ask for a person at any time.
  who: I'm the automated assistant for {business}.
  wary: It's wise to check. You can contact us on the number printed on your bill instead.
  private_matter: It's a personal business matter.
  help: I can tell you your balance, arrange a payment, or get you a person.
  cannot_answer: I can't answer that, but a member of our team can. Just ask for a person.
  take_your_time: Of course, take your time.
  picture: I can't open pictures or attachments, so I've asked our team to get in touch.
  welcome: You're welcome.
  pay_day_noted: I've noted your pay day.
  custom: "{answer}"

  # Not understood
  miss:
    voice: Sorry, I didn't catch that.
    text: Sorry, I didn't understand that.
  still_there: Are you still there?
  try_spelling: You can spell your name, letter by letter.
  try_two_keys: Or key in {factor}, then press pound.
  try_keypad: You can also use your keypad, then press pound.
  try_keyed_date: Key in a date as eight digits, {order}, then year.
  month_then_day: month, day
  day_then_month: day, month
  try_keyed_yes: You can press 1 for yes, or 2 for no.
  ask_person:
    voice: Would you like to speak with a member of our team?
    text: Would you like a member of our team to call you?

  # People and callbacks
  transferring: I'll connect you with a member of our team now.
  nobody_answered: I'm sorry, nobody could answer just now.
  callback_booked: I've asked a member of our team to call you back.
  no_way_to_call: I can't reach our team just now, and I have no number for you. Please call the number on your bill during office hours.
  ask_when: Of course. When would be a better time?
  callback_at: All right. We'll get back to you on {date}, around {time}.
  callback_later: All right. We'll try another time.
  ask_by_text: Please don't talk while you drive. Shall I send a text, so that you can carry on when it's safe?
  moved_to_text: I'm sending the text now. Drive safely.

  # Stops
  stopped_texts: Understood. We won't text this number again.
  stopped_calls: Understood. We won't call you again.
  stopped_all: Understood. We'll stop contacting you.
  stopped_this_number: Understood. I've stopped that for the number you're using now. I can't change another number myself, so I've asked our team to see to it.
  cannot_stop: I can't see your number, so I've asked our team to look into that. If you tell me who you are, I can stop it now.
  refusal: Understood. I've recorded that, and passed it to our team.
  dispute: I've recorded that you dispute this, and our team will look into it.
  ask_reason: What is wrong with it?
  reason_noted: Thank you. I've added that for our team.
  already_paid: Thank you for telling me. Our team will check for that payment, so please keep your receipt.
  fraud: I'm sorry to hear that. I've reported it to our team as possible fraud, and they will look into it.
  attorney: Understood. I've told our team that you have an attorney. Please have your attorney contact us on {number}.
  bankruptcy: Understood. I've told our team about the bankruptcy. They may ask for the case number and your attorney's name.
  deceased: I'm very sorry for your loss. I've told our team, and you don't need to do anything now.
  wrong_person: I'm sorry to have troubled you. We won't contact this number again.
  third_party: Thank you. I can only speak with the person themselves. Please ask them to contact {business} on {number}.
  passed_on: Thank you for telling me. I'll pass that on to our team.
  minor: Thank you for telling me. I can only speak with an adult, so I'll stop here.
  hardship: I'm sorry that things are hard. I've told our team, who can look at more options with you.
  condolences: I'm very sorry for your loss. I've told our team, who can look at more options with you.
  abuse: I'll stop here, and pass this to a member of our team.
  crisis: I'm so sorry that you're going through this. You matter far more than any bill. Please call {helpline} now to talk with someone, at any hour. If you are in danger, call emergency services.
  crisis_again: You don't have to face this alone. Please call {helpline} to talk with someone now, at any hour. If you are in danger, call emergency services.
  other_language: I'm sorry, I only speak English. Lo siento, solo hablo inglés.
  no_recording: Understood. I can't go on without transcribing, so I'll stop here.
  with_the_team: A member of our team has this, and will be in touch if anything is needed.

  # Endings
  cancelled: All right, I've stopped there.
  goodbye:
    voice: Thank you. Goodbye.
    text: Thank you. Text us any time.
  farewell: Goodbye.
  no_answer: I can't hear you, so I'll end the call. You can call us back on {number}. Goodbye.

  # Texts that we start
  opt_out: Reply STOP to opt out.
  text_outreach: This is the automated assistant for {business}, with a message for {name}. Please reply here or call {number}.
  text_link: "{business} (automated): pay {amount} securely at {link}"
  text_link_failed: "{business} (automated): your payment link could not be delivered. Our team will be in touch, or you can call {number}."
  text_receipt: "{business} (automated): we received your payment of {amount}. Transaction ID: {reference}. Thank you."
  text_payment_failed: "{business} (automated): your payment of {amount} did not go through, and nothing was taken. Call or text {number} for a new link."
  text_plan: "{business} (automated): your plan is confirmed. You will pay {total} in {count} payments: {schedule}."
  text_promise: "{business} (automated): thank you. You have promised to pay {amount} on {date}. We'll send a link the day before."
  text_reminder: "{business} (automated): a reminder that your payment of {amount} is due on {date}. Pay securely at {link}"
  text_carry_on: This is the automated assistant for {business}. Reply here when it's safe, and we'll carry on.
  text_staff: "{business} (a person on our team, not the automated assistant): {message}"
  text_help: "{business}: this is our automated assistant. For help, call {number} or reply PERSON. Message and data rates may apply."

  # The payment page
  page_title: Pay {business}
  page_business: "{business}"
  page_amount: Amount to pay
  page_sandbox: This is a test page. It takes test cards only, and no money moves.
  page_name: Name on card
  page_number: Card number
  page_expiry: Expiry (MM/YYYY)
  page_cvv: Security code
  page_pay: Confirm and pay {amount}
  page_checkout: You'll enter your card on Stripe's secure page.
  page_bad_name: Enter the name on the card.
  page_bad_number: Check the card number.
  page_bad_expiry: Enter a month and year that have not passed, such as 04/2031.
  page_bad_cvv: Enter the 3 digits on the back of the card, or the 4 on the front of an American Express card.
  page_declined: The card was declined, and nothing was charged. You can try another card.
  page_unavailable: We couldn't reach the payment service, and nothing was charged. Please try again in a moment.
  page_paid_title: Payment received
  page_paid: Thank you. We received your payment of {amount}.
  page_reference: Transaction ID
  page_working_title: Your payment is being processed
  page_working: Please don't pay again. You'll get a receipt as soon as it is confirmed.
  page_unknown_title: We're checking your payment
  page_unknown: We couldn't confirm whether your payment went through. Please don't pay again. Our team will check and be in touch.
  page_expired_title: This link has expired
  page_retired_title: This link is no longer in use
  page_missing_title: We couldn't find that link
  page_new_link: Nothing was charged. If you have a newer link, please use that one. Otherwise call or text {number} for another.
  page_error_title: Something went wrong
  page_error: Please open your link again in a moment to see where your payment stands.

  # Email. A notice called text_X goes by email with its own words, and the subject email_subject_X if there is one.
  email_subject: A message from {business}
  email_subject_invoice: Invoice {invoice} from {business}
  email_subject_link: Your link from {business}
  email_subject_receipt: Your receipt from {business}
  email_greeting: Hello {name},
  email_outreach: "We have a message for you about your account with {business}. To read it, open this secure page and confirm who you are: {link}"
  email_invoice: "Invoice {invoice} from {business} is unpaid. You can see it and pay on this secure page, or tell us there if it is wrong or already paid: {link}"
  email_signature: This is an automated message from {business}. Our team reads replies, or you can call {number}.
  email_opt_out: "To stop email to this address, open {link}"

  # The page that an email opens
  page_portal_title: Your account with {business}
  page_verify_title: Confirm who you are
  page_verify_name: Full name
  page_verify_dob: Date of birth
  page_verify_postal_code: "{name}"
  page_verify_last4: Last four digits of your {name}
  page_verify_any: Give any one of these.
  page_verify: Continue
  page_verify_incomplete: Enter your first and last name, and one of the details below it.
  page_cannot_verify: We can't confirm who you are on this page. Please reply to our email, or call {number}.
  page_locked_out: We couldn't confirm who you are, so to protect the account this page is locked for now. Please try again later, or call {number}.
  page_balance: Balance
  page_invoice: Invoice {invoice}
  page_pay_in_full: Pay {amount}
  page_other_amount: Or pay another amount
  page_pay_other: Continue with this amount
  page_bad_amount: Enter an amount, such as 125.50.
  page_too_many_links: We can't start another payment today. Please try again tomorrow, or call {number}.
  page_something_else: Something else?
  page_dispute: I dispute this
  page_already_paid: I've already paid
  page_stop: Stop contacting me
  page_noted_title: Thank you
  page_unsubscribe_title: Stop our email
  page_unsubscribe: Stop email to this address
  page_unsubscribed: We won't email this address again.
  page_due: Due {date}
  page_nothing_owed: There is nothing to pay.
  page_on_hold: This account is with our team, so we're not asking for payment.
  page_payment_barred: This account is with our team, and we can't take a payment on it.
  page_amount_refused: We can take from {least} to {most} here. For anything else, reply to our email or call {number}.
  page_noted: Our team will look into it, and we won't ask for payment meanwhile. You can reply to our email with the details.
  page_back: Back to your account
  page_try_again: Please open your link again in a moment.
  page_portal_gone: Please use the link in our latest email, or call {number}.
