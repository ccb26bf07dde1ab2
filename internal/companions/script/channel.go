package script

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
)

// HelperArgument is the first argument that asks this program to be the ctx command.
const HelperArgument = "__ctx"

const maxRequest = 64 << 20

// serve answers ctx calls until stop is called. Other users of the machine can
// reach the port, so the URL ends in a token that only the script is given.
func (s *session) serve(listener net.Listener) (url string, stop func()) {
	token := rand.Text()
	server := &http.Server{ReadHeaderTimeout: time.Minute}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, form, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			http.Error(w, "ctx: this is another operation's channel", http.StatusForbidden)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		switch {
		case err != nil:
			http.Error(w, "ctx: "+err.Error(), http.StatusBadRequest)
		case form == "command":
			s.answerCommand(w, strings.Split(strings.TrimSuffix(string(body), "\x00"), "\x00"))
		default:
			s.answerJSON(w, body)
		}
	})
	go func() { _ = server.Serve(listener) }() // it ends with ErrServerClosed
	return "http://" + listener.Addr().String() + "/" + token, func() { _ = server.Close() }
}

// answerJSON speaks Cloudify's protocol: {"args"} in, {"type", "payload"} out.
func (s *session) answerJSON(w io.Writer, body []byte) {
	var request struct {
		Args plain.Any
		Cwd  string
	}
	var payload any
	err := json.Unmarshal(body, &request)
	if args, _ := request.Args.Value.([]any); err == nil {
		payload, err = s.evaluate(request.Cwd, args)
	}
	kind := "result"
	if err != nil {
		kind, payload = "error", map[string]any{"message": err.Error()}
		if errors.Is(err, errStop) {
			kind = "stop_operation"
		}
	}
	_, _ = io.WriteString(w, plain.JSON(map[string]any{"type": kind, "payload": payload}))
}

// answerCommand does all the work of the ctx command, so that its clients need
// only pass on their working directory and their arguments.
func (s *session) answerCommand(w http.ResponseWriter, words []string) {
	dir, words := words[0], words[1:]
	isFlag := func(word string) bool { return word == "-j" || word == "--json-output" }
	asJSON := len(words) > 1 && (isFlag(words[0]) || isFlag(words[len(words)-1]))
	if asJSON {
		flag := slices.IndexFunc(words, isFlag)
		words = slices.Delete(words, flag, flag+1)
	}
	args := make([]any, len(words))
	for i, word := range words {
		arg := plain.Any{Value: word}
		if text, marked := strings.CutPrefix(word, "@"); marked && json.Unmarshal([]byte(text), &arg) != nil {
			http.Error(w, fmt.Sprintf("ctx: argument %d starts with @ but is not JSON", i+1), http.StatusBadRequest)
			return
		}
		args[i] = arg.Value
	}
	value, err := s.evaluate(dir, args)
	switch text := plain.JSON(value); {
	case err != nil:
		http.Error(w, "ctx: "+err.Error(), http.StatusBadRequest)
	case asJSON:
		_, _ = io.WriteString(w, text)
	case text != "null" && text != "false" && text != "0":
		_, _ = io.WriteString(w, plain.Text(value))
	}
}

// Command is the ctx command on this machine. It returns the exit code.
func Command(args []string, stdout, stderr io.Writer) int {
	url := os.Getenv("CTX_SOCKET_URL")
	if url == "" {
		_, _ = io.WriteString(stderr, "ctx: CTX_SOCKET_URL is not set; ctx works only inside an operation's script\n")
		return 1
	}
	dir, _ := os.Getwd() // needed only for a relative destination
	body := strings.Join(append([]string{dir}, args...), "\x00") + "\x00"
	client := http.Client{Transport: &http.Transport{}} // no proxy
	response, err := client.Post(url+"/command", "application/octet-stream", strings.NewReader(body))
	if err != nil {
		_, _ = io.WriteString(stderr, "ctx: the operation has ended\n")
		return 1
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		_, _ = io.Copy(stderr, response.Body)
		return 1
	}
	if _, err := io.Copy(stdout, response.Body); err != nil {
		return 1
	}
	return 0
}
