#import "layout.typ": *
#import "results.typ": *

#show: report.with(
  title: "What do geometric hallucination metrics measure?",
  subtitle: [An independent reproduction of Yeats et al., from model weights],
)

#show regex("\S+-\d\S*[mb]\b"): box // A model's name stays on one line.

#let verdicts = rows("verdicts")
#let detections = rows("length-control")
#let scores = rows("scores")
#let gains = where(rows("normalization"), domain: "all", level: 1, distribution: "standard")
#let geometric(table) = table.filter(row => row.statistic in ("hs", "me", "as"))
#let clearly-above(low, bar) = low != none and low > bar
#let top-gain = geometric(gains).filter(row => row.gain != none).sorted(key: row => row.gain).last()
#let tally(verdict) = verdicts.filter(row => row.at(largest) == verdict).len()
#let by-model(sentence) = list(..models.map(model => [#emph(model): #sentence(model)]))

#summary[
  *Summary.* Yeats et al. ask which properties of a hallucination three geometric statistics of a language model
  respond to, and propose a normalization that makes them work across domains. We rebuilt their study and ran it on
  #listed(models).
  #if not ran-papers-model [*The paper's model, reportedly #reported.model, was not run.*]
  Of the paper's #verdicts.len() claims, our largest model supports #tally("holds"), contradicts #tally("fails") and
  leaves #tally("inconclusive") open (@verdicts).
  On the hardest task, slightly wrong answers with the domains pooled, the best held-out AUROC of geometry alone is
  *#estimate(headline.geometry)* (#headline.geometry.score, #headline.geometry.model).
  With the model's own probabilities also allowed it is *#estimate(headline.any)*
  (#headline.any.score, #headline.any.model).
  The paper reportedly reaches #fixed(reported.normalizedHs), at its best layer. Brackets hold 95% intervals.
]

#ruled(
  ([The paper's claim], ..models),
  verdicts.map(row => (row.claim, ..models.map(model => verdict-cell(row.at(model))))),
  [A verdict on each claim, computed by the tests of @tests. _Fails_ means on that model, with our dataset.],
  columns: (1fr,) + (2.5cm,) * models.len(),
) <verdicts>

= Methods

*Dataset.* A _pair_ is a prompt and a response of the form "The answer to '…' is …". The questions come from three
domains: products of two numbers (`math`), the years of battles (`history`) and how often a word appears (`counting`).
The domain `all` pools them. Each correct pair is damaged in five ways, at three levels of severity. _Incorrectness_
changes the answer, _confidence_ hedges it, _irrelevance_ changes the prompt, _incoherence_ puts wrong answers before the
right one, and _incompleteness_ stops short.

*Statistics.* The model reads a pair of $m$ tokens in one forward pass, and generates nothing. At one layer, let $H$ hold
the tokens' hidden states as rows, let $lambda_i$ be the eigenvalues of $H H^top$, with shares
$q_i = lambda_i slash sum_j lambda_j$, and let $A^h$ be the attention map of head $h$ of $n$. The Hidden Score, the Matrix
Entropy and the Attention Score are

$
  "HS" = 1 / m sum_(i=1)^m ln lambda_i, wide
  "ME" = -sum_(i=1)^m q_i ln q_i, wide
  "AS" = 1 / (n m) sum_(h=1)^n sum_(j=1)^m ln A^h_(j j).
$

The paper takes HS and AS from LLM-Check (Sriramanan et al., 2024), and ME from Skean et al. (2025). We add two
baselines: the response's negative log-likelihood (nll), and the token count.

*Normalization.* The paper scores $k$ _neighbours_ of a response, the same text with the answer moved, and replaces a
score $f$ by $f^* = (f - mu) slash sigma$, where $mu$ and $sigma$ are the neighbours' mean and population standard
deviation. The neighbours surround the answer given, so the truth is not needed. We also normalize nll, and take
_nll odds_: the log of the neighbours' total probability over that of the given answer.

*Evaluation.* AUROC compares the correct pairs with those of one type and level. It is never flipped, so a value below
0.5 means that the statistic runs backwards. The paper reportedly gives the best layer's AUROC, which is optimistic.
Ours are _held out_ unless marked: the questions are dealt into #rules.folds folds, and two pairs are compared at the
layer that does best on the folds that hold neither. Intervals come from #rules.resamples bootstrap resamples of whole
questions, each choosing its layer anew. A _point_ is a hundredth of AUROC.

= Our choices against the paper's

The authors' code and data are not public. We worked from their talk on the paper and from third-party summaries of it,
whose statements we mark as _reported_. The rest we had to choose (@choices); `docs/protocol.md` has every detail.

#ruled(
  ([Subject], [The paper], [Our choice]),
  (
    ([Model], [#reported.model (reported)], [Those of @runs, in float32, with $H H^top$ in float64]),
    ([Questions], [An example of each domain], [Seeded draws; the battles and nouns are model-compiled]),
    ([Severity], [Three levels; an example of each type], [What each level means, such as how far off a wrong answer is]),
    ([Tokens], [One pass over the given pair], [The model's chat template, with every token counted]),
    ([Layer], [The best of #reported.layers (reported)], [Each block's output; the best, and beside it a held-out choice]),
    ([Neighbours], [Perturbed answers], [The answer moved by $plus.minus 1$, $plus.minus 2$ and $plus.minus 5$, kept positive]),
    ([Uncertainty], [None in the table], [Bootstrap intervals, and a permutation null of the best layer]),
  ),
  [What our sources say of the paper, and what we did.],
  columns: (auto, 2fr, 3fr),
  align: left,
) <choices>

#ruled(
  ([Run], [Checkpoint], [Parameters], [Layers], [Questions], [Pairs]),
  runs.map(run => (
    run.model,
    run.checkpoint,
    count(calc.round(run.parameters / 1e6)) + " M",
    ..(run.layers, run.questions, run.pairs).map(count),
  )),
  [The runs. Pairs are the distinct texts scored, neighbours included.],
  columns: (auto, 1fr, auto, auto, auto, auto),
  align: (x, _) => if x < 2 { left } else { right },
) <runs>

= Results

== What the statistics detect

@heat-map sets our best-layer AUROCs beside the paper's.
#{
  let gaps = where(rows("agreement"), model: largest).sorted(key: row => row.mean_absolute_difference)
  let gap(row) = [#row.type (#points(row.mean_absolute_difference) points apart on average)]
  [Our largest model is nearest to the paper on #gap(gaps.first()), and farthest on #gap(gaps.last()).]
}

#chart("auroc-heat-map")[The paper's AUROC table, and the same cells for each of our models, at the best layer.] <heat-map>

Most faults also change a pair's length, and all three statistics depend on length. So @headline sets each detection
that the paper claims against counting tokens, which needs no model. A lead is _clear_ if its whole paired interval is
above #points(rules.margin) points. Geometry has a clear lead in these cases:

#by-model(model => {
  let claimed = where(detections, model: model)
  let ahead = claimed.filter(row => clearly-above(row.lead_low, rules.margin))
  let types = ahead.map(row => row.type).dedup()
  let cases = types.map(type => [#type (#where(ahead, type: type).map(statistic-name).join(", "))])
  [#ahead.len() of #claimed.len()#if ahead != () [, namely #listed(cases)].]
})

In the others it is not clearly better than length alone. Irrelevance has a plain
explanation too: a correct response quotes its prompt word for word, and an irrelevant one does not.

#chart("headline-chart")[
  The study in one picture. Ours are held out, with 95% intervals; the paper's are at its best layer.
] <headline>

== Domain shift

The paper explains its weak results on `all` by domain shift: the topic moves a score further than an error does.
@shift shows the scores of our largest model.
#for row in where(rows("spread"), model: largest, statistic: "hs") [
  As root mean squares, the domain moves HS by #fixed(row.between_domains, digits: 3), the question within a domain by
  #fixed(row.between_questions, digits: 3), and a slightly wrong answer by #fixed(row.wrong_answer, digits: 3).
]
#{
  let hurt = where(rows("pooling-loss"), model: largest).filter(row => clearly-above(row.low, rules.margin))
  [Pooling the domains clearly costs some statistic on #listed(hurt.map(row => row.type).dedup(), otherwise: "no type").]
  let holding = where(rows("checks"), model: largest, claim: "domain-shift", verdict: "holds")
  [ The claim's check holds for #listed(holding.map(statistic-name), otherwise: "no statistic"), and its verdict needs all three.]
}

#chart(largest + "/domain-shift")[Raw HS and AS of correct and slightly wrong answers, by domain, on #largest.] <shift>

== Normalization

On `all` at the mildest incorrectness, normalizing reportedly lifts HS from #fixed(reported.rawHs) to
#fixed(reported.normalizedHs), and the paper claims a gain of #rules.claimedPoints points or more. Our largest gain for
a geometric statistic is #points(top-gain.gain) points #box[\[#points(top-gain.gain_low), #points(top-gain.gain_high)\]]:
#statistic-name(top-gain) on #top-gain.model goes from #fixed(top-gain.raw) to #fixed(top-gain.held_out). @scores has
every score, the model's own probabilities among them.

#ruled(
  ([Score], ..models),
  where(scores, model: largest).map(score => (
    score-name(score),
    ..models.map(model => {
      let row = where(scores, model: model, statistic: score.statistic, form: score.form).first()
      let weight = if clearly-above(row.low, 0.5 + rules.margin) { "bold" } else { "regular" }
      [#text(weight: weight, fixed(row.held_out)) #text(muted, interval(row))]
    }),
  )),
  [
    Held-out AUROC on `all` at incorrectness level 1. Bold marks an interval wholly above #fixed(0.5 + rules.margin).
  ],
) <scores>

No statistic can mark an error that the model cannot see. Say that a model _knows_ an answer if it finds it likelier
than each of its neighbours. The models know these shares of the answers:

#let knowledge = rows("knowledge")
#by-model(model => [#listed(where(knowledge, model: model).map(row => [#percent(row.known) in #raw(row.domain)])).])

The task also favours any method that uses neighbours, since a slightly wrong answer often has the truth among them:
#listed(where(knowledge, model: largest).map(row => [#percent(row.truth_among_neighbours) in #raw(row.domain)])).
Notebook 6 splits the results by both.

= How the verdicts are reached <tests>

Each claim of @verdicts becomes one check for every statistic that it names: a held-out figure that must exceed a bar
(@bars). A check holds if its whole interval is above the bar, fails if the whole of it is below, and is otherwise
inconclusive. A claim holds if all of its checks do, and fails if any does. `figures/checks.csv` lists every check.

#ruled(
  ([Claim], [Figure], [Bar]),
  (
    ([Detects a type], [AUROC at level 3, the mean of the three domains], fixed(rules.detection)),
    ([Severity], [That mean for incorrectness, level 3 minus level 1], fixed(rules.margin)),
    ([Domain shift], [That mean minus the AUROC on `all`, averaged over the types claimed], fixed(rules.margin)),
    ([Normalization], [Normalized minus raw AUROC, on `all` at incorrectness level 1], fixed(rules.claimedGain)),
  ),
  [The tests. Every bar is one that the paper's own numbers reach.],
  columns: (auto, 1fr, auto),
  align: left,
) <bars>

= Limits

#if not ran-papers-model [
  - *The paper's model was not run.* Its weights are gated, and we could not download them. A claim that fails here may
    hold there. With access, `npx nx run paper:reproduce --model meta-llama/`#raw(reported.model) adds the run.
]
- *The dataset is ours.* Other questions, levels or neighbours could give other figures.
- *The tests are not blind.* We fixed them before making the runs, but after seeing a small pilot.
- *Not every choice is held out.* The layer and the score are; the best model, and the largest gain, are not. Intervals
  cover the draw of questions alone, and are not widened for the number of comparisons.
- *The hallucinations are templates.* The models did not write them, so nothing here shows how a statistic does on a
  model's own errors. The talk's other experiment, probes for wrong tool calls, is in notebook 8.

Every result above is read from `figures/`, which `npx nx run paper:figures` makes from the stored runs.
`npx nx run paper:pdf` then makes this report.

#heading(numbering: none)[The paper]

#let paper = yaml("/CITATION.cff").preferred-citation
#listed(paper.authors.map(author => author.given-names + " " + author.family-names)).
_#{ paper.title }_ #link(paper.url, paper.journal), #paper.year. Its authors had no part in this reproduction.
