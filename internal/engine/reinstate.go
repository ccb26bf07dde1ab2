package engine

import "strings"

// reinstate takes back each replacement by creating first whose new object was never made, so
// that a blueprint which is changed back keeps the old one. Any other plans the replacement again.
func reinstate(tx *stateTx) {
	successors := map[string]string{} // by the key of the retired object
	for key, retired := range tx.base.Instances {
		next := tx.base.Instances[retired.ID]
		if retired.Retired && len(retired.Undone) == 0 && retired.Pending == "" && next != nil && next.Generation == retired.Generation+1 && !hasProgress(next.Progress) {
			successors[key] = retired.ID
			restored := *retired
			restored.Key, restored.Retired = retired.ID, false
			tx.Instances[key], tx.Instances[retired.ID] = nil, &restored
		}
	}
	if len(successors) == 0 {
		return
	}
	for key, record := range tx.base.Links {
		if tx.Instances[record.Source] != nil { // the successor's, which never began
			tx.Links[key] = nil
		}
	}
	for key, record := range tx.base.Links {
		if id := successors[record.Source]; id != "" {
			restored := *record
			restored.Source, restored.Key = id, id+strings.TrimPrefix(key, record.Source)
			tx.Links[key], tx.Links[restored.Key] = nil, &restored
		}
	}
}
