// Package telephony puts an [Agent] behind a Twilio number.
//
// A [Server] answers Twilio's signed webhooks. It holds each call on a two-way
// media stream when it has a [Transcriber] and a [Voice], and under <Gather>
// otherwise; a call whose stream fails carries on under <Gather>. A [Client]
// places calls and sends texts, each at most once.
//
// The package decides when a caller has finished and what they have heard. What
// is said is left to the Agent, which also keeps all the state that must outlive
// a process, so any node can take a call's next request.
package telephony
