from turncoat.evaluation import evaluate, print_results


class First:
    def act(self, view):
        return view.legal_actions[0]


print_results(evaluate("dorasure", [First, "random"], games=200), brief=True)
