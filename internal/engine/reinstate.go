package engine

import "strings"

// reinstate takes back each replacement by creating first whose new object was never made, so
// that a blueprint which is changed back keeps the old one. Any other plans the replacement again.
func reinstate(tx *stateTx) {
	moves := map[string]string{}
	for key, retired := range tx.base.Instances {
		next := tx.base.Instances[retired.ID]
		if retired.Retired && len(retired.Undone) == 0 && retired.Pending == "" && next != nil && next.Generation == retired.Generation+1 && !hasProgress(next.Progress) {
			restored := *retired
			restored.Key, restored.Retired = retired.ID, false
			tx.Instances[key], tx.Instances[retired.ID] = nil, &restored
			moves[key], moves[retired.ID] = retired.ID, ""
		}
	}
	moveLinks(tx, moves)
}

// reinstateClaimed gives each instance back the retired object that its plan claims, and retires that one's successor
// in turn. It reports whether there were any.
func (p *planner) reinstateClaimed() (found bool) {
	p.engine.ledger.edit(func(tx *stateTx) {
		moves := map[string]string{}
		for key, retired := range tx.base.Instances {
			plan, current := p.plans[retired.ID], tx.base.Instances[retired.ID]
			if !retired.Retired || retired.Claim == "" || plan == nil || plan.claim != retired.Claim || current == nil || current.Claim == retired.Claim {
				continue
			}
			restored, aside := *retired, *current
			restored.Key, restored.Retired, restored.Generation = retired.ID, false, current.Generation+1
			aside.Key, aside.Retired = retiredKey(current.ID, current.Generation), true
			tx.Instances[key], tx.Instances[restored.Key], tx.Instances[aside.Key] = nil, &restored, &aside
			moves[key], moves[current.Key], found = restored.Key, aside.Key, true
		}
		moveLinks(tx, moves)
	})
	return found
}

// moveLinks gives the links of some instances, by key, to others. Those given to "" are dropped.
func moveLinks(tx *stateTx, moves map[string]string) {
	for key, record := range tx.base.Links {
		if _, moved := moves[record.Source]; moved {
			tx.Links[key] = nil
		}
	}
	for key, record := range tx.base.Links {
		if source := moves[record.Source]; source != "" {
			moved := *record
			moved.Source, moved.Key = source, source+strings.TrimPrefix(key, record.Source)
			tx.Links[moved.Key] = &moved
		}
	}
}
