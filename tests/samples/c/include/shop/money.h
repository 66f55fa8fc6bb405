typedef struct {  /* @block class ::money */
    long cents;   /* @block variable ::money.cents */
} money;
typedef money *money_ref;

enum rounding { UP, DOWN };

static inline long cents_of(money_ref m) {
    return m->cents;  /* @edge uses ::money.cents @edge uses ::money_ref */
}

int clock_now(void);
