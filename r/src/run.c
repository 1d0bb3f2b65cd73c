/* Running a call while R stays responsive.
 *
 * R code in a callback may jump: on Ctrl-C, a time limit, an error, or a warning that is caught. The jump is
 * stopped inside the callback, the library is told to stop, and R goes on with the jump once it has returned.
 */
#include <math.h>
#include <setjmp.h>

#include "binding.h"

typedef struct {
    SEXP on_message, on_progress, on_step, jump;
    tw_step *step;
    SEXP step_pointer; /* of the step in hand, in a protected list of one */
    bool jumped;
    const char *text;
    double done, seconds_left;
} listener;

static void stop_jump(void *landing, Rboolean jumping)
{
    if (jumping) {
        longjmp(*(jmp_buf *)landing, 1);
    }
}

static void guarded(listener *self, SEXP (*action)(void *))
{
    jmp_buf landing;
    if (self->jumped) {
        return;
    }
    if (setjmp(landing) == 0) {
        R_UnwindProtect(action, self, stop_jump, &landing, self->jump);
    } else {
        self->jumped = true;
    }
}

static SEXP tell_message(void *user)
{
    const listener *self = user;
    SEXP text = PROTECT(Rf_ScalarString(twr_char(self->text)));
    Rf_eval(PROTECT(Rf_lang2(self->on_message, text)), R_BaseEnv);
    UNPROTECT(2);
    return R_NilValue;
}

static SEXP tell_progress(void *user)
{
    const listener *self = user;
    SEXP stage = PROTECT(Rf_ScalarString(twr_char(self->text)));
    SEXP done = PROTECT(Rf_ScalarReal(isnan(self->done) ? NA_REAL : self->done));
    SEXP left = PROTECT(Rf_ScalarReal(isnan(self->seconds_left) ? NA_REAL : self->seconds_left));
    Rf_eval(PROTECT(Rf_lang4(self->on_progress, stage, done, left)), R_BaseEnv);
    UNPROTECT(4);
    return R_NilValue;
}

static SEXP tell_step(void *user)
{
    const listener *self = user;
    SEXP pointer =
        SET_VECTOR_ELT(self->step_pointer, 0, R_MakeExternalPtr(self->step, R_NilValue, R_NilValue));
    Rf_eval(PROTECT(Rf_lang2(self->on_step, pointer)), R_BaseEnv);
    UNPROTECT(1);
    return R_NilValue;
}

static SEXP check_interrupt(void *user)
{
    (void)user;
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void message(void *user, const char *text)
{
    listener *self = user;
    self->text = text;
    guarded(self, tell_message);
}

static void progress(void *user, const char *stage, double done, double seconds_left)
{
    listener *self = user;
    self->text = stage;
    self->done = done;
    self->seconds_left = seconds_left;
    guarded(self, tell_progress);
}

static bool interrupted(void *user)
{
    listener *self = user;
    guarded(self, check_interrupt);
    return self->jumped;
}

/* `user` is the call, whose tag points to the listener during a run. */
static bool take_step(void *user, tw_step *step)
{
    listener *self = R_ExternalPtrAddr(R_ExternalPtrTag(user));
    self->step = step;
    guarded(self, tell_step);
    SEXP pointer = VECTOR_ELT(self->step_pointer, 0);
    if (!Rf_isNull(pointer)) {
        R_ClearExternalPtr(pointer);
    }
    return !self->jumped;
}

SEXP twr_hold_step(SEXP call, SEXP name)
{
    tw_call_hold_step(twr_call_of(call), twr_text(name), take_step, call);
    return R_NilValue;
}

/* Gives the status, the error's message and the result. */
SEXP twr_call_run(SEXP call, SEXP on_message, SEXP on_progress, SEXP on_step)
{
    SEXP outcome = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"status", "message", "stored", ""}));
    tw_result **slot = NULL;
    SEXP stored = PROTECT(twr_stored_new(&slot));
    listener self = {.on_message = on_message,
                     .on_progress = on_progress,
                     .on_step = on_step,
                     .jump = PROTECT(R_MakeUnwindCont())};
    self.step_pointer = PROTECT(Rf_allocVector(VECSXP, 1));
    R_SetExternalPtrTag(call, R_MakeExternalPtr(&self, R_NilValue, R_NilValue));
    const tw_callbacks callbacks = {&self, message, Rf_isNull(on_progress) ? NULL : progress, interrupted};
    tw_call_set_callbacks(twr_call_of(call), &callbacks);
    const tw_status status = tw_call_run(twr_call_of(call), slot);
    tw_call_set_callbacks(twr_call_of(call), NULL);
    R_SetExternalPtrTag(call, R_NilValue);
    if (self.jumped) {
        R_ContinueUnwind(self.jump);
    }
    SET_VECTOR_ELT(outcome, 0, Rf_ScalarInteger((int)status));
    SET_VECTOR_ELT(outcome, 1, Rf_ScalarString(twr_char(tw_call_error(twr_call_of(call)))));
    SET_VECTOR_ELT(outcome, 2, status == TW_OK ? stored : R_NilValue);
    UNPROTECT(4);
    return outcome;
}
