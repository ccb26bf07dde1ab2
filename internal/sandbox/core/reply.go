package core

import (
	"encoding/json"
	"net/http"
	"strconv"
)

// A RawReply is an answer that is not a JSON document with status 200.
type RawReply struct {
	Status int
	Header map[string]string
	Body   []byte
}

// JSONReply encodes an answer.
func JSONReply(status int, body any) RawReply {
	data, encoded := body.(json.RawMessage)
	if !encoded {
		data = Encode(body)
	}
	return RawReply{Status: status, Header: map[string]string{"Content-Type": "application/json; charset=UTF-8"}, Body: data}
}

func (r RawReply) Write(w http.ResponseWriter) {
	for name, value := range r.Header {
		w.Header().Set(name, value)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)))
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // The client may have gone.
}
