package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
)

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "history [N]",
		Short: "List the runs that changed something, or show one",
		Example: `  provision history -d prod
  provision history 3 --json`,
		Args: arguments(0, 1),
		RunE: a.inSession(func(ctx context.Context, s *session, args []string) error {
			var numbers []int
			for _, arg := range args {
				number, err := strconv.Atoi(arg)
				if err != nil {
					return fmt.Errorf("%q is no number of a run; `provision history` lists them, and -d chooses the deployment", arg)
				}
				numbers = append(numbers, number)
			}
			runs, err := s.workspace.History(ctx, s.flags.deployment, numbers...)
			switch {
			case err != nil:
				return err
			case len(numbers) > 0:
				return s.view.Run(runs[0])
			}
			return s.view.History(s.flags.deployment, runs)
		}),
	}
}
