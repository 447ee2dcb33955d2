package understand

import "regexp"

// reaction is how a phone writes out a tap on one of our texts: a verb or an emoji, and then our own words.
var reaction = regexp.MustCompile(`(?s)^\s*(Liked|Loved|Disliked|Emphasi[sz]ed|Questioned|Laughed at|` +
	`(?:Reacted \S+|Reacted with an? \pL+|[^\pL\pN]+) to|Removed .{1,24} from)[\s\p{Z}]+[“"].*[”"]`)

// cutReaction parts a reaction's verb from whatever was written after its quotation.
func cutReaction(text string) (verb, rest string) {
	match := reaction.FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	return match[1], text[len(match[0]):]
}
