package egress

import (
	"fmt"
	"net/netip"
	"strings"
)

// Squid returns the configuration of a proxy that passes the list and nothing else.
func (l List) Squid(listen netip.AddrPort) string {
	var conf strings.Builder
	fmt.Fprintf(&conf, "# Written by `settleline egress`. Write it again when the providers or the policy change.\nhttp_port %s\n", listen)
	for i, p := range l.places {
		// Without -n, any address whose reverse DNS claims a listed name would pass.
		fmt.Fprintf(&conf, "\nacl host%[1]d dstdomain -n %[2]s\nacl port%[1]d port %[3]s\nhttp_access allow host%[1]d port%[1]d\n", i, p.host, p.port)
	}
	conf.WriteString(`
http_access deny all

cache deny all
forwarded_for delete
pinger_enable off
visible_hostname settleline-proxy
`)
	return conf.String()
}
