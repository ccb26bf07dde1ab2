package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) addStandInsFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.flags.standIns, "stand-ins", false, "in a rehearsal, make up missing external resources")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if a.flags.standIns && !a.flags.rehearsal() && cmd.Name() != "rehearse" {
			return errors.New("--stand-ins makes up resources, so it is only for a rehearsal; add --sandbox, or leave it out")
		}
		return nil
	}
}

func (s *session) listStandIns(ctx context.Context) {
	names, err := s.workspace.StandIns(ctx)
	if err != nil {
		s.view.Warn("%v", err)
	}
	s.view.StandIns(names)
}
