package cell

import (
	"errors"
	"strings"
	"time"
)

const (
	eastern  = "America/New_York"
	central  = "America/Chicago"
	mountain = "America/Denver"
	pacific  = "America/Los_Angeles"
)

// Zones reads time zones, and remembers them because loading one is slow.
type Zones map[string]string

// Read returns the IANA name for such a name or a US zone's everyday one.
func (z Zones) Read(text string) (string, error) {
	if name, ok := z[text]; ok {
		return name, nil
	}
	var name string
	switch strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(Key(text), "uscanada"), "time"), "standard") {
	case "eastern", "et", "est", "edt":
		name = eastern
	case "central", "ct", "cst", "cdt":
		name = central
	case "mountain", "mt", "mst", "mdt":
		name = mountain
	case "pacific", "pt", "pst", "pdt":
		name = pacific
	case "alaska", "alaskan", "akst", "akdt":
		name = "America/Anchorage"
	case "hawaii", "hawaiian", "hst":
		name = "Pacific/Honolulu"
	case "india", "ist":
		name = "Asia/Kolkata"
	default:
		if name = loadable(strings.ReplaceAll(text, " ", "_")); name == "" {
			return "", errors.New("is not a time zone such as America/Chicago")
		}
	}
	z[text] = name
	return name, nil
}

// loadable returns a zone's name as it is or with its capitals mended, or else "".
func loadable(name string) string {
	titled := []byte(strings.ToLower(name))
	for i, c := range titled {
		if c >= 'a' && c <= 'z' && (i == 0 || titled[i-1] == '/' || titled[i-1] == '_') {
			titled[i] = c - 'a' + 'A'
		}
	}
	for _, candidate := range []string{name, string(titled)} {
		if _, err := time.LoadLocation(candidate); err == nil && candidate != "Local" {
			return candidate
		}
	}
	return ""
}

// State returns a US state's two-letter code, given that or its name. Anything else comes back as it is.
func State(text string) string {
	if len(text) == 2 {
		return strings.ToUpper(text)
	}
	key := Key(text)
	if key == "washingtondc" {
		return "DC"
	}
	for code, state := range states {
		if state.key == key || strings.EqualFold(code, key) {
			return code
		}
	}
	return text
}

// StateZones returns every time zone of a US state, the most populous first, joined by commas.
func StateZones(code string) string { return states[code].zones }

var states = map[string]struct{ key, zones string }{
	"AL": {"alabama", central},
	"AK": {"alaska", "America/Anchorage,America/Adak"},
	"AZ": {"arizona", "America/Phoenix," + mountain},
	"AR": {"arkansas", central},
	"CA": {"california", pacific},
	"CO": {"colorado", mountain},
	"CT": {"connecticut", eastern},
	"DE": {"delaware", eastern},
	"DC": {"districtofcolumbia", eastern},
	"FL": {"florida", eastern + "," + central},
	"GA": {"georgia", eastern},
	"HI": {"hawaii", "Pacific/Honolulu"},
	"ID": {"idaho", mountain + "," + pacific},
	"IL": {"illinois", central},
	"IN": {"indiana", eastern + "," + central},
	"IA": {"iowa", central},
	"KS": {"kansas", central + "," + mountain},
	"KY": {"kentucky", eastern + "," + central},
	"LA": {"louisiana", central},
	"ME": {"maine", eastern},
	"MD": {"maryland", eastern},
	"MA": {"massachusetts", eastern},
	"MI": {"michigan", eastern + "," + central},
	"MN": {"minnesota", central},
	"MS": {"mississippi", central},
	"MO": {"missouri", central},
	"MT": {"montana", mountain},
	"NE": {"nebraska", central + "," + mountain},
	"NV": {"nevada", pacific + "," + mountain},
	"NH": {"newhampshire", eastern},
	"NJ": {"newjersey", eastern},
	"NM": {"newmexico", mountain},
	"NY": {"newyork", eastern},
	"NC": {"northcarolina", eastern},
	"ND": {"northdakota", central + "," + mountain},
	"OH": {"ohio", eastern},
	"OK": {"oklahoma", central},
	"OR": {"oregon", pacific + "," + mountain},
	"PA": {"pennsylvania", eastern},
	"RI": {"rhodeisland", eastern},
	"SC": {"southcarolina", eastern},
	"SD": {"southdakota", central + "," + mountain},
	"TN": {"tennessee", central + "," + eastern},
	"TX": {"texas", central + "," + mountain},
	"UT": {"utah", mountain},
	"VT": {"vermont", eastern},
	"VA": {"virginia", eastern},
	"WA": {"washington", pacific},
	"WV": {"westvirginia", eastern},
	"WI": {"wisconsin", central},
	"WY": {"wyoming", mountain},
	"PR": {"puertorico", "America/Puerto_Rico"},
	"VI": {"virginislands", "America/St_Thomas"},
	"GU": {"guam", "Pacific/Guam"},
	"AS": {"americansamoa", "Pacific/Pago_Pago"},
	"MP": {"northernmarianaislands", "Pacific/Saipan"},
}
