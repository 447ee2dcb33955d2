package app

import (
	"net/http"

	"github.com/go-chi/chi/v5"
)

func (s *Server) staffRoutes() http.Handler {
	r := chi.NewRouter()
	s.healthRoutes(r)
	return r
}
