"""Makes the shipped weights again, from all the measurements.

python benchmarks/vocabulary_refit.py            # writes textcomp/phonetics/general.json
python benchmarks/vocabulary_refit.py --phones   # prints those for channels of phones
"""

import json

from vocabulary_data import FOLDS, MEASURED, arguments, fitted_channel, miller_nicely, vocabularies
from vocabulary_general import Training
from vocabulary_phones import fit_constants, fit_weights

from textcomp.phonetics.general import WEIGHTS_FILE

parser = arguments(__doc__)
parser.add_argument("--phones", action="store_true", help="fit the other constants and weights")
options = parser.parse_args()
if options.phones:
    synthetic = vocabularies(options.data / "recognition/confusions.csv")
    synthetic += vocabularies(MEASURED / "synthetic.csv")
    human = vocabularies(MEASURED / "human.csv", "fit")
    constants = fit_constants(fitted_channel(options.data), synthetic)
    weights = fit_weights(constants, synthetic, human, miller_nicely(options.data))
    print("CONSTANTS =", json.dumps(constants, indent=4))
    print("WEIGHTS =", json.dumps(weights, indent=4))
else:
    training = Training(options.data)
    trust = training.fit_trust([training.fit_both(fold) for fold in range(FOLDS)])
    weights = training.fit_both() | {"transcripts": trust}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")
