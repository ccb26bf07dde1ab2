package cli

import (
	"bufio"
	"errors"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

var _ workspace.UI = (*session)(nil)

func (s *session) target() view.Target {
	return view.Target{Deployment: s.flags.deployment, Rehearsal: s.flags.rehearsal()}
}

func (s *session) Show(plan *engine.Plan, approved bool) {
	s.view.Plan(s.target(), plan, !approved && len(plan.Changes) > 0 && s.flags.mustAsk(), interactive())
}

func interactive() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

func (s *session) Confirm() error {
	if !s.flags.mustAsk() {
		return nil
	}
	if !interactive() {
		return errors.New("nothing was changed, as there is no terminal to ask on; add --yes to go ahead, or --sandbox to rehearse")
	}
	s.view.Log.Raw("Go ahead? [y/N] ")
	answered := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no answer is a no
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-s.stop:
		s.view.Log.Raw("\n")
	}
	if s.ran {
		return errors.New("cancelled; nothing more was changed")
	}
	return errors.New("cancelled; nothing was changed")
}

func (s *session) Watch(plan *engine.Plan) (observe func(engine.Event), done func()) {
	s.ran = true
	observe, closeDisplay := s.view.Watch(plan)
	ended := make(chan struct{})
	go func() {
		select {
		case <-s.stop:
			s.view.Stopping()
		case <-ended:
		}
	}()
	return observe, func() {
		close(ended)
		closeDisplay()
	}
}

func (s *session) Report(result workspace.Result) error {
	return s.view.Report(result.Report, result.Err == nil, result.Outputs, s.retry)
}
