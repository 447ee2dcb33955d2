package telephony

import "net/http"

func (s *Server) serveStream(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "streams are not served", http.StatusServiceUnavailable)
}
