/* Every effect as its formula, on plain matrices: the naive twins of src/saom/effects. */
#include <math.h>

#include "effect_world.h"

#define X(a, b) s->x[a][b]
#define W(a, b) s->w[a][b]
#define D(a, b) s->d[a][b]
#define V(a) s->v[a]
#define U(a) s->u[a]
#define Z(a) s->z[a]
#define P s->parameter
#define C s->centre
#define RAW(a) (Z(a) + s->seen[BEHAVIOR].centre)
#define CENTRED(a, b) (D(a, b) - s->seen[PAIRS].centre)
#define MEAN_V s->seen[COVARIATE].centring.mean

#define SUM(h, term)                                                                                         \
    __extension__({                                                                                          \
        double sum_##h = 0;                                                                                  \
        for (int h = 0; h < s->nodes; h++) {                                                                 \
            sum_##h += (term);                                                                               \
        }                                                                                                    \
        sum_##h;                                                                                             \
    })
#define TOTAL(h, counts, term) SUM(h, (counts) != 0 ? (term) : 0)
#define MEAN_OR(otherwise, h, counts, term) ratio(TOTAL(h, counts, term), SUM(h, counts), otherwise)
#define MEAN(h, counts, term) MEAN_OR(0, h, counts, term)

#define MUTUAL(M, a, b) (M(a, b) * M(b, a))
#define TIES(M, a, b) (M(a, b) + M(b, a))
#define OUT(M, a) SUM(other, M(a, other))
#define IN(M, a) SUM(other, M(other, a))
#define BOTH(M, a) SUM(other, MUTUAL(M, a, other))
#define DENSE(M, a, b, c) (TIES(M, a, b) + TIES(M, a, c) + TIES(M, b, c) >= P)
#define SAME(a, b) (V(a) == V(b))
#define SIM_V(a, b) similarity(&s->seen[COVARIATE].centring, a, b)
#define SIM_Z(a, b) similarity(&s->seen[BEHAVIOR].centring, Z(a), Z(b))
#define ROOT(count) pow(count, 1 / P)
#define GW(count) (exp(P / 100) * (1 - pow(1 - exp(-P / 100), count)))
#define THREE_PATHS(b) SUM(k, k != i && X(k, b) != 0 ? SUM(h, (h != (b)) * X(i, h) * X(k, h)) : 0)
#define CYCLES (TOTAL(m, X(i, m), THREE_PATHS(m)) / 2)
#define ADOPTED(a) (RAW(a) > 0.5)
#define LIMITED(adopters, sum) ((adopters) < fabs(P) ? 0 : P < 0 ? fmin(sum, -P) : (sum))
#define EXPOSURE(weight) LIMITED(TOTAL(h, W(i, h), ADOPTED(h)), TOTAL(h, W(i, h), RAW(h) * (weight)))
#define PEERS(term) TOTAL(k, W(k, h) * (k != i), term)
#define PEER_EXPOSURE(term) LIMITED(TOTAL(h, W(i, h), PEERS(ADOPTED(k))), TOTAL(h, W(i, h), term))
#define DIVISOR TOTAL(h, W(i, h), P == 2 ? CENTRED(i, h) : 1)

static double ratio(double a, double b, double otherwise)
{
    return b != 0 ? a / b : otherwise;
}

static double similarity(const tw_centring *scale, double a, double b)
{
    return 1 - fabs(a - b) / (scale->highest - scale->lowest) - scale->similarity;
}

#define DEFINITIONS(DEFINE)                                                                                  \
    DEFINE(density, OVER_TIES, 1)                                                                            \
    DEFINE(recip, OVER_TIES, X(j, i))                                                                        \
    DEFINE(transTrip, OVER_TIES, SUM(h, X(i, h) * X(h, j)))                                                  \
    DEFINE(transTrip1, ELEMENTARY, SUM(h, X(i, h) * X(h, j)))                                                \
    DEFINE(transTrip2, ELEMENTARY, SUM(h, X(i, h) * X(j, h)))                                                \
    DEFINE(transTriads, ELEMENTARY, SUM(h, X(i, h) * X(h, j)))                                               \
    DEFINE(transMedTrip, OVER_TIES, SUM(h, X(h, i) * X(h, j)))                                               \
    DEFINE(transRecTrip, OVER_TIES, X(j, i) * SUM(h, X(i, h) * X(h, j)))                                     \
    DEFINE(transRecTrip2, ELEMENTARY, SUM(h, X(i, h) * X(h, j) * X(j, h)))                                   \
    DEFINE(cycle3, OVER_TIES, SUM(h, X(j, h) * X(h, i)))                                                     \
    DEFINE(transTies, OVER_TIES, SUM(h, X(i, h) * X(h, j)) > 0)                                              \
    DEFINE(denseTriads, OVER_TIES, SUM(h, DENSE(X, i, j, h)))                                                \
    DEFINE(gwesp, ELEMENTARY, GW(SUM(h, X(i, h) * X(h, j))))                                                 \
    DEFINE(gwespFF, ELEMENTARY, GW(SUM(h, X(i, h) * X(h, j))))                                               \
    DEFINE(gwespBB, ELEMENTARY, GW(SUM(h, X(h, i) * X(j, h))))                                               \
    DEFINE(gwespFB, ELEMENTARY, GW(SUM(h, X(i, h) * X(j, h))))                                               \
    DEFINE(gwespBF, ELEMENTARY, GW(SUM(h, X(h, i) * X(h, j))))                                               \
    DEFINE(gwespRR, ELEMENTARY, GW(SUM(h, MUTUAL(X, i, h) * MUTUAL(X, h, j))))                               \
    DEFINE(nbrDist2, OF_ACTOR, SUM(k, k != i && X(i, k) == 0 && SUM(h, X(i, h) * X(h, k)) >= 1))             \
    DEFINE(nbrDist2twice, OF_ACTOR, SUM(k, k != i && X(i, k) == 0 && SUM(h, X(i, h) * X(h, k)) >= 2))        \
    DEFINE(gwdspFF, OF_ACTOR, SUM(k, (k != i) * GW(SUM(h, X(i, h) * X(h, k)))))                              \
    DEFINE(gwdspFB, OF_ACTOR, SUM(k, (k != i) * GW(SUM(h, X(i, h) * X(k, h)))))                              \
    DEFINE(between, OVER_TIES, SUM(h, (h != j) * X(h, i) * (1 - X(h, j))))                                   \
    DEFINE(balance, OVER_TIES, SUM(h, (h != i && h != j && h < s->actors) * (C - fabs(X(i, h) - X(j, h)))))  \
    DEFINE(inStructEq, OVER_TIES,                                                                            \
           SUM(h, (h != i && h != j && h < s->actors) * (C - fabs(X(h, i) - X(h, j)))))                      \
    DEFINE(Jout, AS_IT_IS, ratio(SUM(h, X(i, h) * X(j, h)), SUM(h, fmax(X(i, h), X(j, h))), 0))              \
    DEFINE(Jin, AS_IT_IS, ratio(SUM(h, X(h, i) * X(h, j)), SUM(h, fmax(X(h, i), X(h, j))), 0))               \
    DEFINE(cycle4, ELEMENTARY,                                                                               \
           P == 1           ? THREE_PATHS(j)                                                                 \
           : s->chooser < 0 ? 2 * sqrt(THREE_PATHS(j))                                                       \
                            : sqrt(CYCLES) - sqrt(CYCLES - THREE_PATHS(j)))                                  \
    DEFINE(sharedPop, ELEMENTARY, cycle4_value(s, i, j))                                                     \
    DEFINE(sameXCycle4, ELEMENTARY,                                                                          \
           SUM(k, k != i && X(k, j) != 0 && SAME(i, k) ? SUM(h, (h != j) * X(i, h) * X(k, h)) : 0))          \
    DEFINE(inPop, OVER_TIES, IN(X, j))                                                                       \
    DEFINE(inPopSqrt, OVER_TIES, sqrt(IN(X, j)))                                                             \
    DEFINE(inPop_c, OVER_TIES, IN(X, j) - C)                                                                 \
    DEFINE(outPop, OVER_TIES, OUT(X, j))                                                                     \
    DEFINE(outPopSqrt, OVER_TIES, sqrt(OUT(X, j)))                                                           \
    DEFINE(outPop_c, OVER_TIES, OUT(X, j) - C)                                                               \
    DEFINE(reciPop, OVER_TIES, BOTH(X, j))                                                                   \
    DEFINE(reciPopSqrt, OVER_TIES, sqrt(BOTH(X, j)))                                                         \
    DEFINE(inAct, OVER_TIES, IN(X, i))                                                                       \
    DEFINE(inActSqrt, OVER_TIES, sqrt(IN(X, i)))                                                             \
    DEFINE(inAct_c, OVER_TIES, IN(X, i) - C)                                                                 \
    DEFINE(reciAct, OVER_TIES, ROOT(BOTH(X, i)))                                                             \
    DEFINE(degPlus, OVER_TIES, ROOT(OUT(X, i)) + ROOT(IN(X, j)))                                             \
    DEFINE(outOutAss, OVER_TIES, ROOT(OUT(X, i) * OUT(X, j)))                                                \
    DEFINE(outInAss, OVER_TIES, ROOT(OUT(X, i) * IN(X, j)))                                                  \
    DEFINE(inOutAss, OVER_TIES, ROOT(IN(X, i) * OUT(X, j)))                                                  \
    DEFINE(inInAss, OVER_TIES, ROOT(IN(X, i) * IN(X, j)))                                                    \
    DEFINE(inPopIntn, OVER_TIES, ROOT(IN(W, j)) - ROOT(C))                                                   \
    DEFINE(outPopIntn, OVER_TIES, ROOT(OUT(W, j)) - ROOT(C))                                                 \
    DEFINE(inActIntn, OVER_TIES, ROOT(IN(W, i)) - ROOT(C))                                                   \
    DEFINE(outActIntn, OVER_TIES, ROOT(OUT(W, i)) - ROOT(C))                                                 \
    DEFINE(both, OVER_TIES, (ROOT(IN(W, i)) - ROOT(C)) * (ROOT(IN(W, j)) - ROOT(C)))                         \
    DEFINE(outAct, OF_ACTOR, pow(OUT(X, i), 2))                                                              \
    DEFINE(outActSqrt, OF_ACTOR, pow(OUT(X, i), 1.5))                                                        \
    DEFINE(outAct_c, OVER_TIES, OUT(X, i) - C)                                                               \
    DEFINE(outTrunc, OF_ACTOR, fmin(OUT(X, i), P))                                                           \
    DEFINE(outTrunc2, OF_ACTOR, fmin(OUT(X, i), P))                                                          \
    DEFINE(outMore, OF_ACTOR, fmax(OUT(X, i) - P, 0))                                                        \
    DEFINE(outThreshold, OF_ACTOR, OUT(X, i) > P)                                                            \
    DEFINE(outInv, OF_ACTOR, 1 / (OUT(X, i) + P))                                                            \
    DEFINE(outSqInv, OF_ACTOR, 1 / (OUT(X, i) + P) / (OUT(X, i) + P + 1))                                    \
    DEFINE(avDeg, OF_ACTOR, OUT(X, i) * (SUM(h, OUT(X, h)) / s->actors - P))                                 \
    DEFINE(outIso, OF_ACTOR, OUT(X, i) == 0)                                                                 \
    DEFINE(isolateNet, OF_ACTOR, OUT(X, i) + IN(X, i) == 0)                                                  \
    DEFINE(inIsDegree, OVER_TIES, IN(X, i) == 0)                                                             \
    DEFINE(isolatePop, OVER_TIES, IN(X, j) == 1 && OUT(X, j) == 0)                                           \
    DEFINE(antiIso, OVER_ALL, (j != s->chooser && OUT(X, j) == 0) / IN(X, j))                                \
    DEFINE(antiInIso, OVER_ALL, 1 / IN(X, j))                                                                \
    DEFINE(antiInIso2, OVER_ALL, (IN(X, j) >= 2) / IN(X, j))                                                 \
    DEFINE(in2Plus, OVER_ALL, (IN(X, j) >= 2) / IN(X, j))                                                    \
    DEFINE(in3Plus, OVER_ALL, (IN(X, j) >= 3) / IN(X, j))                                                    \
    DEFINE(egoX, OVER_TIES, V(i))                                                                            \
    DEFINE(egoSqX, OVER_TIES, V(i) * V(i))                                                                   \
    DEFINE(altX, OVER_TIES, U(j))                                                                            \
    DEFINE(altSqX, OVER_TIES, U(j) * U(j))                                                                   \
    DEFINE(simX, OVER_TIES, SIM_V(V(i), V(j)))                                                               \
    DEFINE(sameX, OVER_TIES, SAME(i, j))                                                                     \
    DEFINE(unequalX, OVER_TIES, !SAME(i, j))                                                                 \
    DEFINE(higher, OVER_TIES, SAME(i, j) ? 0.5 : V(i) > V(j))                                                \
    DEFINE(egoXaltX, OVER_TIES, V(i) * V(j))                                                                 \
    DEFINE(egoPlusAltX, OVER_TIES, V(i) + V(j))                                                              \
    DEFINE(diffX, OVER_TIES, V(j) - V(i))                                                                    \
    DEFINE(diffSqX, OVER_TIES, pow(V(j) - V(i), 2))                                                          \
    DEFINE(absDiffX, OVER_TIES, fabs(V(j) - V(i)))                                                           \
    DEFINE(egoDiffX, OVER_TIES, V(i) * (V(j) - V(i)))                                                        \
    DEFINE(simRecipX, OVER_TIES, X(j, i) * SIM_V(V(i), V(j)))                                                \
    DEFINE(sameXRecip, OVER_TIES, X(j, i) * SAME(i, j))                                                      \
    DEFINE(egoXaltXRecip, OVER_TIES, X(j, i) * V(i) * V(j))                                                  \
    DEFINE(sameXTransTrip, OVER_TIES, SAME(i, j) * SUM(h, X(i, h) * X(h, j)))                                \
    DEFINE(diffXTransTrip, OVER_TIES, !SAME(i, j) * SUM(h, X(i, h) * X(h, j)))                               \
    DEFINE(homXTransTrip, OVER_TIES, SAME(i, j) * SUM(h, SAME(i, h) * X(i, h) * X(h, j)))                    \
    DEFINE(jumpXTransTrip, OVER_TIES, !SAME(i, j) * SUM(h, SAME(i, h) * X(i, h) * X(h, j)))                  \
    DEFINE(simXTransTrip, OVER_TIES, SIM_V(V(i), V(j)) * SUM(h, X(i, h) * X(h, j)))                          \
    DEFINE(transTripX, OVER_TIES, SUM(h, V(h) * X(i, h) * X(h, j)))                                          \
    DEFINE(sameXTransRecTrip, OVER_TIES, X(j, i) * sameXTransTrip_value(s, i, j))                            \
    DEFINE(homXTransRecTrip, OVER_TIES, X(j, i) * homXTransTrip_value(s, i, j))                              \
    DEFINE(inPopX, OVER_TIES, ROOT(SUM(h, X(h, j) * V(h))))                                                  \
    DEFINE(outPopX, OVER_TIES, ROOT(SUM(h, X(j, h) * V(h))))                                                 \
    DEFINE(inActX, OVER_TIES, ROOT(SUM(h, X(h, i) * V(h))))                                                  \
    DEFINE(outActX, OVER_TIES, ROOT(SUM(h, X(i, h) * U(h))))                                                 \
    DEFINE(altXOutAct, OF_ACTOR, pow(SUM(h, X(i, h) * U(h)), 2))                                             \
    DEFINE(sameXInPop, OVER_TIES, ROOT(SUM(h, X(h, j) * SAME(i, h))))                                        \
    DEFINE(diffXInPop, OVER_TIES, ROOT(SUM(h, X(h, j) * !SAME(i, h))))                                       \
    DEFINE(sameXOutAct, OVER_TIES, SAME(i, j) * ROOT(SUM(h, X(i, h) * SAME(i, h))))                          \
    DEFINE(diffXOutAct, OVER_TIES, !SAME(i, j) * ROOT(SUM(h, X(i, h) * !SAME(i, h))))                        \
    DEFINE(homXOutAct, OVER_TIES, SUM(h, X(i, h) * (U(j) == U(h))))                                          \
    DEFINE(degAbsDiffX, OF_ACTOR, fabs(OUT(X, i) - floor(V(i))))                                             \
    DEFINE(degPosDiffX, OF_ACTOR, fmax(OUT(X, i) - floor(V(i)), 0))                                          \
    DEFINE(altDist2, OVER_TIES, MEAN_OR(MEAN_V, h, X(j, h) * (h != i || P == 1), V(h)))                      \
    DEFINE(totDist2, OVER_TIES, SUM(h, X(j, h) * (h != i || P == 1) * V(h)))                                 \
    DEFINE(altInDist2, OVER_TIES, MEAN_OR(MEAN_V, h, X(h, j) * (h != i), V(h)))                              \
    DEFINE(totInDist2, OVER_TIES, SUM(h, X(h, j) * (h != i) * V(h)))                                         \
    DEFINE(simDist2, AS_IT_IS, SIM_V(MEAN_OR(MEAN_V, h, X(i, h), V(h)), MEAN_OR(MEAN_V, h, X(j, h), V(h))))  \
    DEFINE(simEgoDist2, OVER_TIES, SIM_V(V(i), MEAN_OR(MEAN_V, h, X(j, h) * (h != i), V(h))))                \
    DEFINE(simEgoInDist2, OVER_TIES, SIM_V(V(i), altInDist2_value(s, i, j)))                                 \
    DEFINE(X, OVER_TIES, CENTRED(i, j))                                                                      \
    DEFINE(XRecip, OVER_TIES, X(j, i) * CENTRED(i, j))                                                       \
    DEFINE(WWX, OVER_TIES, SUM(h, D(i, h) * D(h, j)))                                                        \
    DEFINE(cyWWX, OVER_TIES, SUM(h, D(j, h) * D(h, i)))                                                      \
    DEFINE(InWWX, OVER_TIES, SUM(h, D(h, i) * D(h, j)))                                                      \
    DEFINE(OutWWX, OVER_TIES, SUM(h, D(i, h) * D(j, h)))                                                     \
    DEFINE(WXX, OVER_TIES, SUM(h, D(i, h) * X(h, j)))                                                        \
    DEFINE(XWX, OVER_TIES, SUM(h, X(i, h) * D(h, j)))                                                        \
    DEFINE(XWX1, ELEMENTARY, SUM(h, X(i, h) * D(h, j)))                                                      \
    DEFINE(XWX2, ELEMENTARY, SUM(h, X(i, h) * D(j, h)))                                                      \
    DEFINE(XXW, OVER_ALL, SUM(h, X(j, h) * D(i, h)))                                                         \
    DEFINE(crprod, OVER_TIES, W(i, j))                                                                       \
    DEFINE(crprodRecip, OVER_TIES, W(j, i))                                                                  \
    DEFINE(crprodMutual, OVER_TIES, MUTUAL(W, i, j))                                                         \
    DEFINE(closure, OVER_TIES, SUM(h, W(i, h) * W(h, j)))                                                    \
    DEFINE(cyClosure, OVER_TIES, SUM(h, W(j, h) * W(h, i)))                                                  \
    DEFINE(sharedIn, OVER_TIES, SUM(h, W(h, i) * W(h, j)))                                                   \
    DEFINE(from, OVER_TIES, ROOT(SUM(h, W(i, h) * W(j, h))))                                                 \
    DEFINE(fromMutual, OVER_TIES, ROOT(SUM(h, MUTUAL(W, i, h) * MUTUAL(W, h, j))))                           \
    DEFINE(to, OVER_TIES, ROOT(SUM(h, W(i, h) * X(h, j))))                                                   \
    DEFINE(toBack, OVER_TIES, ROOT(SUM(h, W(h, i) * X(h, j))))                                               \
    DEFINE(toRecip, OVER_TIES, ROOT(SUM(h, MUTUAL(W, i, h) * X(h, j))))                                      \
    DEFINE(mixedInXW, OVER_TIES, ROOT(SUM(h, X(h, i) * W(h, j))))                                            \
    DEFINE(cl_XWX, ELEMENTARY, SUM(h, X(i, h) * (W(h, j) + W(j, h))))                                        \
    DEFINE(cl_XWX1, ELEMENTARY, SUM(h, X(i, h) * W(h, j)))                                                   \
    DEFINE(cl_XWX2, ELEMENTARY, SUM(h, X(i, h) * W(j, h)))                                                   \
    DEFINE(gwespFFMix, OVER_TIES, GW(SUM(h, W(i, h) * W(h, j))))                                             \
    DEFINE(gwespBBMix, OVER_TIES, GW(SUM(h, W(h, i) * W(j, h))))                                             \
    DEFINE(gwespFBMix, OVER_TIES, GW(SUM(h, W(i, h) * W(j, h))))                                             \
    DEFINE(JoutMix, OVER_TIES, ratio(SUM(h, W(i, h) * W(j, h)), SUM(h, fmax(W(i, h), W(j, h))), 0))          \
    DEFINE(JinMix, OVER_TIES, ratio(SUM(h, W(h, i) * W(h, j)), SUM(h, fmax(W(h, i), W(h, j))), 0))           \
    DEFINE(betweenPop, ELEMENTARY,                                                                           \
           ROOT(SUM(h, W(h, j) != 0 ? SUM(k, (k != h) * W(j, k) * (1 - W(h, k))) : 0)))                      \
    DEFINE(doubleOutAct, OVER_TIES, W(i, j) * ROOT(SUM(h, X(i, h) * W(i, h))))                               \
    DEFINE(doubleInPop, OVER_TIES, W(i, j) * ROOT(SUM(h, X(h, j) * W(h, j))))                                \
    DEFINE(covNetNet, OVER_TIES, SAME(i, j) * SUM(h, W(i, h) * W(j, h)))                                     \
    DEFINE(jumpWWClosure, OVER_TIES, !SAME(i, j) * SUM(h, SAME(i, h) * W(i, h) * W(h, j)))                   \
    DEFINE(linear, OF_ACTOR, Z(i))                                                                           \
    DEFINE(quad, OF_ACTOR, Z(i) * Z(i))                                                                      \
    DEFINE(threshold, OF_ACTOR, RAW(i) > P - 0.5)                                                            \
    DEFINE(effFrom, OF_ACTOR, Z(i) * V(i))                                                                   \
    DEFINE(indeg, OF_ACTOR, Z(i) * IN(W, i))                                                                 \
    DEFINE(outdeg, OF_ACTOR, Z(i) * OUT(W, i))                                                               \
    DEFINE(recipDeg, OF_ACTOR, Z(i) * BOTH(W, i))                                                            \
    DEFINE(isolate, OF_ACTOR, Z(i) * (IN(W, i) == 0))                                                        \
    DEFINE(outIsolate, OF_ACTOR, Z(i) * (OUT(W, i) == 0))                                                    \
    DEFINE(behDenseTriads, OF_ACTOR,                                                                         \
           Z(i) * SUM(k, TIES(W, i, k) > 0 ? SUM(h, h < k && DENSE(W, i, k, h)) : 0))                        \
    DEFINE(avSim, OF_ACTOR, MEAN(h, W(i, h), SIM_Z(i, h)))                                                   \
    DEFINE(totSim, OF_ACTOR, SUM(h, W(i, h) * SIM_Z(i, h)))                                                  \
    DEFINE(avInSim, OF_ACTOR, MEAN(h, W(h, i), SIM_Z(i, h)))                                                 \
    DEFINE(totInSim, OF_ACTOR, SUM(h, W(h, i) * SIM_Z(i, h)))                                                \
    DEFINE(avSimRecip, OF_ACTOR, MEAN(h, MUTUAL(W, i, h), SIM_Z(i, h)))                                      \
    DEFINE(totSimRecip, OF_ACTOR, SUM(h, MUTUAL(W, i, h) * SIM_Z(i, h)))                                     \
    DEFINE(avAttHigher, OF_ACTOR, MEAN(h, W(i, h), 1 - fmax(Z(h) - Z(i), 0) / 3))                            \
    DEFINE(totAttHigher, OF_ACTOR, avAttHigher_value(s, i, j) * OUT(W, i))                                   \
    DEFINE(avAttLower, OF_ACTOR, MEAN(h, W(i, h), 1 - fmax(Z(i) - Z(h), 0) / 3))                             \
    DEFINE(totAttLower, OF_ACTOR, avAttLower_value(s, i, j) * OUT(W, i))                                     \
    DEFINE(avSimPopAlt, OF_ACTOR, MEAN(h, W(i, h), IN(W, h) * SIM_Z(i, h)))                                  \
    DEFINE(totSimPopAlt, OF_ACTOR, avSimPopAlt_value(s, i, j) * OUT(W, i))                                   \
    DEFINE(avSimPopEgo, OF_ACTOR, IN(W, i) * avSim_value(s, i, j))                                           \
    DEFINE(avSimEgoX, OF_ACTOR, V(i) * avSim_value(s, i, j))                                                 \
    DEFINE(totSimEgoX, OF_ACTOR, V(i) * totSim_value(s, i, j))                                               \
    DEFINE(avSimAltX, OF_ACTOR, MEAN(h, W(i, h), V(h) * SIM_Z(i, h)))                                        \
    DEFINE(totSimAltX, OF_ACTOR, SUM(h, W(i, h) * V(h) * SIM_Z(i, h)))                                       \
    DEFINE(avSimW, OF_ACTOR, ratio(SUM(h, W(i, h) * CENTRED(i, h) * SIM_Z(i, h)), DIVISOR, 0))               \
    DEFINE(avAlt, OF_ACTOR, Z(i) * MEAN(h, W(i, h), Z(h)))                                                   \
    DEFINE(totAlt, OF_ACTOR, Z(i) * SUM(h, W(i, h) * Z(h)))                                                  \
    DEFINE(avInAlt, OF_ACTOR, Z(i) * MEAN(h, W(h, i), Z(h)))                                                 \
    DEFINE(totInAlt, OF_ACTOR, Z(i) * SUM(h, W(h, i) * Z(h)))                                                \
    DEFINE(avRecAlt, OF_ACTOR, Z(i) * MEAN(h, MUTUAL(W, i, h), Z(h)))                                        \
    DEFINE(totRecAlt, OF_ACTOR, Z(i) * SUM(h, MUTUAL(W, i, h) * Z(h)))                                       \
    DEFINE(maxAlt, OF_ACTOR, Z(i) * MEAN(h, W(i, h) != 0 && SUM(k, W(i, k) * (Z(k) > Z(h))) == 0, Z(h)))     \
    DEFINE(minAlt, OF_ACTOR, Z(i) * MEAN(h, W(i, h) != 0 && SUM(k, W(i, k) * (Z(k) < Z(h))) == 0, Z(h)))     \
    DEFINE(popAlt, OF_ACTOR, Z(i) * MEAN(h, W(i, h), IN(W, h)))                                              \
    DEFINE(totPopAlt, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), IN(W, h)))                                          \
    DEFINE(avAltPop, OF_ACTOR, Z(i) * MEAN(h, W(i, h), IN(W, h) * Z(h)))                                     \
    DEFINE(avAltEgoX, OF_ACTOR, V(i) * avAlt_value(s, i, j))                                                 \
    DEFINE(totAltEgoX, OF_ACTOR, V(i) * totAlt_value(s, i, j))                                               \
    DEFINE(avAltAltX, OF_ACTOR, Z(i) * MEAN(h, W(i, h), V(h) * Z(h)))                                        \
    DEFINE(totAltAltX, OF_ACTOR, Z(i) * SUM(h, W(i, h) * V(h) * Z(h)))                                       \
    DEFINE(totAltW, OF_ACTOR, Z(i) * SUM(h, W(i, h) * CENTRED(i, h) * Z(h)))                                 \
    DEFINE(avAltW, OF_ACTOR, ratio(totAltW_value(s, i, j), DIVISOR, 0))                                      \
    DEFINE(avXAlt, OF_ACTOR, Z(i) * MEAN(h, W(i, h), U(h)))                                                  \
    DEFINE(totXAlt, OF_ACTOR, Z(i) * SUM(h, W(i, h) * U(h)))                                                 \
    DEFINE(avXInAlt, OF_ACTOR, Z(i) * MEAN(h, W(h, i), V(h)))                                                \
    DEFINE(totXInAlt, OF_ACTOR, Z(i) * SUM(h, W(h, i) * V(h)))                                               \
    DEFINE(avAltDist2, OF_ACTOR, Z(i) * MEAN(h, W(i, h), MEAN(k, W(h, k) * (k != i), Z(k))))                 \
    DEFINE(totAltDist2, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), TOTAL(k, W(h, k) * (k != i), Z(k))))              \
    DEFINE(avTAltDist2, OF_ACTOR, Z(i) * MEAN(h, W(i, h), TOTAL(k, W(h, k) * (k != i), Z(k))))               \
    DEFINE(totAAltDist2, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), MEAN(k, W(h, k) * (k != i), Z(k))))              \
    DEFINE(avInAltDist2, OF_ACTOR, Z(i) * MEAN(h, W(i, h), MEAN(k, W(k, h) * (k != i), Z(k))))               \
    DEFINE(totInAltDist2, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), TOTAL(k, W(k, h) * (k != i), Z(k))))            \
    DEFINE(avTInAltDist2, OF_ACTOR, Z(i) * MEAN(h, W(i, h), PEERS(Z(k))))                                    \
    DEFINE(totAInAltDist2, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), MEAN(k, W(k, h) * (k != i), Z(k))))            \
    DEFINE(avXInAltDist2, OF_ACTOR,                                                                          \
           Z(i) * MEAN_OR(MEAN_V, h, W(i, h), MEAN_OR(MEAN_V, k, W(k, h) * (k != i), V(k))))                 \
    DEFINE(totXInAltDist2, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), PEERS(V(k))))                                  \
    DEFINE(avXAltDist2, OF_ACTOR,                                                                            \
           Z(i) * MEAN_OR(MEAN_V, h, W(i, h), MEAN_OR(MEAN_V, k, W(h, k) * (k != i), V(k))))                 \
    DEFINE(totXAltDist2, OF_ACTOR, Z(i) * TOTAL(h, W(i, h), TOTAL(k, W(h, k) * (k != i), V(k))))             \
    DEFINE(RateX, OF_ACTOR, V(i))                                                                            \
    DEFINE(outRate, OF_ACTOR, OUT(W, i))                                                                     \
    DEFINE(outRateInv, OF_ACTOR, 1 / (OUT(W, i) + 1))                                                        \
    DEFINE(outRateLog, OF_ACTOR, log(OUT(W, i) + 1))                                                         \
    DEFINE(inRate, OF_ACTOR, IN(W, i))                                                                       \
    DEFINE(inRateInv, OF_ACTOR, 1 / (IN(W, i) + 1))                                                          \
    DEFINE(inRateLog, OF_ACTOR, log(IN(W, i) + 1))                                                           \
    DEFINE(recipRate, OF_ACTOR, BOTH(W, i))                                                                  \
    DEFINE(recipRateInv, OF_ACTOR, 1 / (BOTH(W, i) + 1))                                                     \
    DEFINE(recipRateLog, OF_ACTOR, log(BOTH(W, i) + 1))                                                      \
    DEFINE(avExposure, OF_ACTOR, ratio(EXPOSURE(1), OUT(W, i), 0))                                           \
    DEFINE(totExposure, OF_ACTOR, EXPOSURE(1))                                                               \
    DEFINE(infectIn, OF_ACTOR, EXPOSURE(IN(W, h)))                                                           \
    DEFINE(infectOut, OF_ACTOR, EXPOSURE(OUT(W, h)))                                                         \
    DEFINE(infectDeg, OF_ACTOR, EXPOSURE(OUT(W, h)))                                                         \
    DEFINE(infectCovar, OF_ACTOR, EXPOSURE(V(h)))                                                            \
    DEFINE(susceptAvIn, OF_ACTOR, IN(W, i) * avExposure_value(s, i, j))                                      \
    DEFINE(susceptAvCovar, OF_ACTOR, V(i) * avExposure_value(s, i, j))                                       \
    DEFINE(totInExposureDist2, OF_ACTOR, PEER_EXPOSURE(PEERS(RAW(k))))                                       \
    DEFINE(avTinExposureDist2, OF_ACTOR, ratio(totInExposureDist2_value(s, i, j), OUT(W, i), 0))             \
    DEFINE(totAInExposureDist2, OF_ACTOR, PEER_EXPOSURE(ratio(PEERS(RAW(k)), PEERS(1), 0)))                  \
    DEFINE(anyInExposureDist2, OF_ACTOR, PEER_EXPOSURE(fmin(PEERS(RAW(k)), 1)))

#define FUNCTION(name, form, expression)                                                                     \
    static double name##_value(const effect_world *s, int i, int j)                                          \
    {                                                                                                        \
        (void)s, (void)i, (void)j;                                                                           \
        return expression;                                                                                   \
    }
#define ENTRY(name, form, expression) {#name, form, name##_value},

DEFINITIONS(FUNCTION)

const definition *definition_of(const char *name)
{
    static const definition all[] = {DEFINITIONS(ENTRY)};
    for (const definition *known = all; known < all + TW_COUNT(all); known++) {
        size_t k = 0;
        while (name[k] != '\0' && known->name[k] == (name[k] == '.' ? '_' : name[k])) {
            k++;
        }
        if (name[k] == '\0' && known->name[k] == '\0') {
            return known;
        }
    }
    return NULL;
}
