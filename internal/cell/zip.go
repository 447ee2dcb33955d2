package cell

import "strings"

// zipRanges gives the first three digits at which each state's ZIP codes begin. "--" is military or unassigned.
var zipRanges = strings.Fields(`
	000-- 005NY 006PR 008VI 009PR 010MA 028RI 030NH 039ME 050VT 055MA 056VT 060CT 070NJ 090-- 100NY 150PA 197DE
	200DC 201VA 202DC 206MD 220VA 247WV 270NC 290SC 300GA 320FL 340-- 341FL 350AL 370TN 386MS 398GA 400KY 430OH
	460IN 480MI 500IA 530WI 550MN 569DC 570SD 580ND 590MT 600IL 630MO 660KS 680NE 700LA 716AR 730OK 733TX 734OK
	750TX 800CO 820WY 832ID 840UT 850AZ 870NM 885TX 889NV 900CA 962-- 967HI 969GU 970OR 980WA 995AK`)

// StateOfZIP places a borrower whose file gives a ZIP code, but no state or time zone. It returns "" for anything else.
func StateOfZIP(zip string) (state string) {
	if len(zip) != 5 || strings.Trim(zip, "0123456789") != "" {
		return ""
	}
	for _, r := range zipRanges {
		if r[:3] > zip[:3] {
			break
		}
		state = r[3:]
	}
	return strings.Trim(state, "-")
}
