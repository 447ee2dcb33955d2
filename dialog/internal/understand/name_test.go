package understand

import (
	"fmt"
	"testing"
)

func TestName(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.Name()) }, `
		Nithin Jain => Nithin Jain
		Hi, my name is um Nithin Jain. => Nithin Jain
		yes this is maria de la cruz => maria de la cruz
		I'm Mary-Jane O'Neil and I want to pay => Mary-Jane O'Neil
		José Núñez speaking => José Núñez
		Mr. John Q. Public => John Q Public
		John Smith Jr. => John Smith Jr
		John Smith, born May 14 1990 => John Smith
		John Smith May 14 1990 => John Smith
		ACC1001 John Smith 94117 => John Smith
		first name John, last name Smith => John Smith
		John Smyth, sorry, John Smith => John Smith
		Will Young => Will Young
		bill gates => bill gates
		April May => April May
		Nora Hunt => Nora Hunt
		Minho Son => Minho Son
		Luc Parent => Luc Parent
		John Welsh => John Welsh
		nora hunt => nora hunt
		my name is Grace Story => Grace Story
		mark young => mark young
		my name is bill price => bill price
		Alpha November Alpha, Lee => ANA Lee
		Oscar Lima => Oscar Lima
		my name is roger hunt and i want to pay => roger hunt
		Next Monday => absent
		will do => absent
		Harbor Water Company => Harbor Water Company
		J-O-H-N S-M-I-T-H => JOHN SMITH
		j o h n space s m i t h => john smith
		it's j u l i a r o s s => juliaross
		Jon Smith, S M Y T H => Jon SMYTH
		John Smith, that's S-M-I-T-H => John Smith
		J as in juliet, O, N, Smith => JON Smith
		Nithin => unfinished
		my name is Will => unfinished
		hi => absent
		what? => absent
		I want to pay my bill => absent
		will you call me => absent
		why do you need that => absent
		I work at Acme Tools => absent
		this is ridiculous => absent
		I'm not sure => absent
		I'm his wife => absent
		I'm calling about my Verizon bill => absent
		is this John Smith? => absent
		I'm not John Smith => absent
		r u a bot => absent
		ok thx => absent
		Thank you. => absent
		a c c one zero zero one => absent
		May 14 1990 => absent`)
}

func TestIntroduces(t *testing.T) {
	check(t, func(u Utterance) string { return fmt.Sprint(u.Introduces()) }, `
		my name is Ana => true
		hi this is Ana Lee => true
		I'm Ana => true
		I'm driving => false
		this is a scam => false
		Ana Lee => false`)
}
