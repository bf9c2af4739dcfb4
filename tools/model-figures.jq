# The figures of docs/models.md, from the held-out forecasts that tools/rebuild-model collects.

def percent: "\(. * 1000 | round / 10)%";
def places: . * 1000 | round / 1000;
def total(f): map(f) | add // 0;

def auc(score):
    total(.repaired) as $n_repaired
    | reduce (group_by(score)[] | [total(.repaired), length]) as [$repaired, $n] ({below: 0, pairs: 0};
        .pairs += $repaired * (.below + ($n - $repaired) / 2) | .below += $n - $repaired)
    | .pairs / .below / $n_repaired | places;

def ranking($generation):
    map(select(.generation == $generation))
    | "  after generation \($generation): \(length) trials, \(total(.repaired)) repaired later, \(
        total(.probability) | round) forecast, AUC \(auc(.probability)), best fitness \(auc(.gain))";

def calibration:
    group_by([.probability >= (0.005, 0.02, 0.05, 0.15)])[]
    | "  \(length) forecasts of \(total(.probability) / length | percent): \(
        total(.repaired) / length | percent) came true";

# `merit` is the probability over the taper of the cutoffs. These take trials, each a list of its rows.
def replay(stops):
    map(first(.[] | select(stops))) as $stopped
    | {saved: (($stopped | total(.all - .variants)) / total(.[0].all)),
       lost: (($stopped | total(.repaired)) / total(.[0].repaired))};
def words: "saves \(.saved | percent), loses \(.lost | percent)";

# The loss of the lowest cutoff that saves each share of the work.
def curve($shares):
    total(.[0].all) as $work | total(.[0].repaired) as $repairs
    | [.[] | . as $rows | foreach range(length) as $i (1; [., $rows[$i].merit] | min;
        {lowest: ., spared: (($rows[$i + 1].variants // $rows[0].all) - $rows[$i].variants),
         lost: (if $rows[$i + 1] then 0 else $rows[0].repaired end)})]
    | [foreach group_by(.lowest)[] as $step ({saved: 0, lost: 0};
        .saved += ($step | total(.spared)) / $work | .lost += ($step | total(.lost)) / $repairs)]
    | . as $points | $shares | map(. as $share | first($points[] | select(.saved >= $share - 1e-9)).lost);

def prices:
    range(4) as $i | "  --max-loss \([2, 4, 5, 10][$i])% \(replay(.merit < .cutoffs[$i]) | words)";

def comparisons:
    [(0.5, 0.65 | {rule: "one cutoff for all", saved: .}),
     ((0, 1, 2, 3, 4, 5) as $k
      | (replay(.generation >= $k) + {rule: "always-stop \($k)"}),
        (replay(.generation >= $k and .gain == 0) + {rule: "stop-if-no-gain \($k)"}))]
    as $rules | [$rules, curve($rules | map(.saved))] | transpose[]
    | "  saving \(.[0].saved | percent), the model loses \(.[1] | percent)" +
      if .[0].lost then ", and \(.[0].rule) \(.[0].lost | percent)" else "" end;

[inputs / "," | select(.[5] != "") | (.[0:4] + [.[5]] + .[10:14] + [.[16], .[21]] | map(tonumber)) as $n
 | {cutoffs: $n[0:4], set: .[4], id: .[6], probability: $n[4], repaired: $n[5], generation: $n[6],
    variants: $n[7], all: $n[8], gain: $n[9],
    merit: ($n[4] / ([($n[10] | exp - 1) / 10, 1] | min | sqrt))}]
| (group_by(.set)[] | .[0].set, ranking(0, 1), calibration, (group_by(.id) | prices, comparisons)),
  "pooled", (group_by(.id) | prices)
