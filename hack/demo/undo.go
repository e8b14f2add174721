package main

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// undo brings back the policy that the first sweep has deleted.
func (s *story) undo(ctx context.Context) error {
	printHeading("That policy was needed after all")
	if err := s.show(ctx, s.member, "history", "old"); err != nil {
		return err
	}
	printed, err := s.command(ctx, s.member, "history", "old", "-o=json").Output()
	if err != nil {
		return err
	}
	var history sandbox.History
	if err := json.Unmarshal(printed, &history); err != nil {
		return err
	}
	policy := sandbox.Policy("old")
	if err := s.show(ctx, s.member, "undo", history.On(policy).ID, "--yes"); err != nil {
		return err
	}
	restored, err := s.member.Current(ctx, policy)
	if restored == nil {
		return errors.Join(errors.New("the policy is not back"), err)
	}
	printHeading("Checked: the policy is back")
	return nil
}
