package io.yarngpu.node;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.yarngpu.allocation.HandOver;
import io.yarngpu.allocation.Ledger;
import io.yarngpu.discovery.Card;
import io.yarngpu.discovery.Discovery;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.health.CardHealth;
import io.yarngpu.health.Diagnosis;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Frees the units of ended leases that it sees to be empty. Each call is given hand-overs that
 * began before its probe did. For the poller's thread.
 */
final class HandOverCheck {
  private final Discovery discovery;
  private final Leftovers leftovers;
  private final Ledger ledger;

  HandOverCheck(Discovery discovery, Leftovers leftovers, Ledger ledger) {
    this.discovery = discovery;
    this.leftovers = leftovers;
    this.ledger = ledger;
  }

  void afterPoll(List<HandOver> pending, Survey survey) {
    String driverProblem = survey.driverProblem();
    if (driverProblem == null) {
      settle(
          pending,
          survey.cards().stream()
              .filter(CardHealth::answering)
              .map(CardHealth::card)
              .collect(toImmutableList()),
          survey);
    } else {
      holdBackUnseen(pending, driverProblem);
    }
  }

  /**
   * Returns false where a full poll must follow: it can read around a lost card, and takes a sick
   * one out of service before it is free.
   */
  boolean cheaply(List<HandOver> pending, Survey survey) throws InterruptedException {
    if (pending.isEmpty()) {
      return true;
    }
    List<HandOver> fresh =
        pending.stream().filter(handOver -> handOver.obstacle() == null).collect(toImmutableList());
    try {
      List<Card> cards = discovery.describe(cardsOf(pending));
      if (cards.stream().anyMatch(card -> hasNewFault(card, survey))) {
        return false;
      }
      settle(pending, cards, survey);
      return Lists.transform(cards, Card::uuid).containsAll(cardsOf(fresh));
    } catch (ProbeException e) {
      holdBackUnseen(fresh, String.valueOf(e.getMessage()));
      return fresh.isEmpty();
    }
  }

  private static Set<String> cardsOf(List<HandOver> handOvers) {
    return handOvers.stream()
        .map(handOver -> requireNonNull(handOver.unit().card()))
        .collect(toImmutableSet());
  }

  private static boolean hasNewFault(Card card, Survey survey) {
    return Diagnosis.faultOf(card).isPresent()
        && survey.card(card.uuid()).filter(known -> known.fault() == null).isPresent();
  }

  /** A unit is empty only if its card is among these and answers: a lost card lists no process. */
  private void settle(List<HandOver> pending, List<Card> reported, Survey survey) {
    record(
        pending,
        handOver ->
            reported.stream()
                .filter(card -> card.uuid().equals(handOver.unit().card()))
                .filter(card -> card.vitals().driverError() == null)
                .findFirst()
                .map(card -> leftovers.obstacle(handOver, card.processes(), survey))
                .orElse(unseen("it does not answer")));
  }

  private void holdBackUnseen(List<HandOver> pending, String why) {
    record(pending, handOver -> unseen(why));
  }

  private static Optional<String> unseen(String why) {
    return Optional.of("it cannot be seen to be empty: " + why);
  }

  private void record(List<HandOver> pending, Function<HandOver, Optional<String>> obstacleOf) {
    if (!pending.isEmpty()) {
      ledger.settle(Maps.toMap(pending, obstacleOf::apply));
    }
  }
}
