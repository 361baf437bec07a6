"""Five missions, a team voted in for each, and hidden spies who can make one fail.

It is modelled on The Resistance, by Don Eskridge (Indie Boards and Cards). We are not affiliated.
"""
